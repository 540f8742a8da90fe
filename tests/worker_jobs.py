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


def extract_unless_poison(model, path, *arguments, progress):
    from core.jobs import tasks

    return (
        crash(progress=progress) if "poison" in path.name else tasks.extract(model, path, *arguments, progress=progress)
    )


def nothing(*_, progress):
    pass


def misbehave_as_named(path, stage, seconds):
    """A file called "hang at placing" hangs there, and "crash once at extracting" succeeds the second time."""
    from core.jobs.process import deadline

    tried = path.with_name("tried")
    if path.name.endswith(f"at {stage}") and not ("once" in path.name and tried.exists()):
        tried.touch()
        with deadline(seconds):
            time.sleep(600) if "hang" in path.name else os._exit(1)


def place_as_named(order, models, progress):
    from core.workspace.documents.placement import Placement

    misbehave_as_named(order.path, "placing", order.seconds_a_page)
    return [Placement(None, order.template_id)]


def extract_the_text(model, path, source, pages, rules, seconds, progress):
    from core.schema import Result, Value

    misbehave_as_named(path, "extracting", seconds)
    return Result(source, "ok", None, (Value("Number", None, path.read_text(), path.read_text()),))


def fail_on(text, progress):
    try:
        float(text)
    except ValueError as error:
        raise KeyError(text) from error


def train_as_if_on_a_gpu(*arguments, progress):
    from core.jobs import learning

    return learning.train(*arguments, progress)._replace(has_gpu=True)
