"""Jobs that misbehave on purpose. They live here because a worker process must be able to import them."""

import os
import time


def pid(progress):
    return os.getpid()


def divide(one, other, progress):
    return one / other


def report_for_ever(*_, progress):
    while True:
        progress("Working", 0.5)
        time.sleep(0.02)


def hang(*_, progress):
    progress("Working", None)
    time.sleep(600)


def crash(*_, progress):
    os._exit(1)


def extract_unless_poison(model, path, source, progress):
    from core.jobs import tasks

    return crash(progress=progress) if "poison" in path.name else tasks.extract(model, path, source, progress)


def train_as_if_on_a_gpu(*arguments, progress):
    from core.jobs import learning

    return learning.train(*arguments, progress)._replace(has_gpu=True)
