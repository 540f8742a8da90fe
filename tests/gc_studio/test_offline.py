"""Nothing leaves the PC: the whole job runs as a user would run it, and every process reports its sockets."""

import os
import subprocess
import sys
from pathlib import Path

from huggingface_hub.constants import HF_HOME
from invoices import make_invoice, write_labels

from core.telemetry import SWITCHES

# Python imports this at the start of every process, worker processes too. It refuses what it notes.
WATCHMAN = """
import os, socket, sys

def note(text):
    with open(os.environ["WATCHMAN_LOG"], "a") as log:
        log.write(text + "\\n")

def hook(event, arguments):
    looks_up = event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo")
    sends = event in ("socket.connect", "socket.sendto", "socket.sendmsg")
    if looks_up or (sends and arguments[0].family in (socket.AF_INET, socket.AF_INET6)):
        note(f"network {event} {arguments}")
        raise OSError("no network is allowed")
    if event == "import" and arguments[0] in ("onnxruntime", "openvino", "huggingface_hub"):
        if any(os.environ.get(name) != "1" for name in SWITCHES):
            note(f"telemetry of {arguments[0]} is on")

sys.addaudithook(hook)
note("started")
"""

# It has no __main__ guard, as most users' scripts have none.
SCRIPT = """
import os, sys
import gc_studio, psutil
from gc_studio.cli import main

def own_connections(message, done):  # also those of compiled libraries, which Python's hook cannot see
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        assert not process.net_connections("inet")

print("once")
template = gc_studio.train("labels.jsonl", "templates/one.gctemplate", progress=own_connections)
results = list(gc_studio.extract("templates", "inbox", readers=1, progress=own_connections))
assert [(result.template, bool(result.values)) for result in results] == [("one", True)] * 2, results
gc_studio.export(results, "templates", "out.xlsx")
gc_studio.evaluate(template, "labels.jsonl")
sys.exit(main("watch templates inbox -o out.jsonl --once --settle 0 --readers 0".split()))
"""


def test_the_whole_job_opens_no_connection_and_starts_no_telemetry(template, tmp_path):
    # The fixture has put the encoder in the cache.
    inbox, _, user, hooks = folders = [tmp_path / name for name in ("inbox", "templates", "user", "hooks")]
    for folder in folders:
        folder.mkdir()
    write_labels(tmp_path / "labels.jsonl", [make_invoice(tmp_path / "sample.pdf", 1, rows=2)])
    make_invoice(inbox / "digital.pdf", 2, rows=2)
    make_invoice(inbox / "scan.png", 3, rows=2)
    (hooks / "sitecustomize.py").write_text(f"SWITCHES = {SWITCHES}\n{WATCHMAN}")
    (tmp_path / "job.py").write_text(SCRIPT)
    # Some libraries keep quiet by themselves under CI, or when told that they are offline.
    unset = ("CI", "GITHUB_ACTIONS", "HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", *SWITCHES)
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    environment |= dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"), str(user))
    environment |= {"HF_HOME": HF_HOME, "GC_STUDIO_HOME": str(tmp_path / "home"), "WATCHMAN_LOG": str(tmp_path / "log")}
    environment["PYTHONPATH"] = os.pathsep.join([str(hooks), str(Path(__file__).parents[2])])

    done = subprocess.run([sys.executable, "job.py"], cwd=tmp_path, env=environment, capture_output=True, text=True)

    assert (done.returncode, done.stdout.split()) == (0, ["once"]), done.stderr
    noted = (tmp_path / "log").read_text().splitlines()
    assert set(noted) == {"started"}
    assert len(noted) > 1  # so the reader was watched too
    assert not [path for path in user.rglob("*") if path.is_file()]  # such as a device id
