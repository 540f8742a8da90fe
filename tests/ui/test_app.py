"""The program as it is started, in a process of its own."""

import json
import os
import subprocess
import sys

SCRIPT = """
import json, pathlib, sys
from PySide6.QtCore import QTimer
from core.workspace import backup
from core.progress import silent
from ui import app
from ui.frame.window import Window

saved, started = pathlib.Path(sys.argv[1]), Window.start

def tell(what):
    print(json.dumps(what), flush=True)

def work(window):
    workspace = window.studio.workspace
    if saved.exists():
        tell([template.name for template in workspace.templates.all()])
        window.close()
        return
    window.studio.noticed.connect(lambda notice: tell(notice.text))
    workspace.templates.create("Before the backup")
    backup.backing_up(workspace, saved)(silent)
    workspace.templates.create("After it")
    window.transfer.restore_from(saved)
    float(sys.argv[2])

def start(window, demo):
    started(window, demo)
    QTimer.singleShot(0, lambda: work(window))

Window.start = start
sys.exit(app.run())
"""


def test_an_unexpected_error_is_told_calmly_and_a_restored_backup_opens_at_once(tmp_path):
    command = [sys.executable, "-c", SCRIPT, tmp_path / "saved.gcbackup", "Harbourside Dental"]
    environment = {**os.environ, "GC_STUDIO_HOME": str(tmp_path)}
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
    message, templates = map(json.loads, run.stdout.splitlines())
    log = (tmp_path / "faults.log").read_text()
    assert ("Your earlier work is saved" in message, templates) == (True, ["Before the backup"])
    assert "ValueError" in log
    assert "Harbourside" not in message + log + run.stderr
