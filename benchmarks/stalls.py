"""The longest that the window's event loop goes without running a timer."""

import os
import sys
import time

from PySide6.QtCore import QTimer


def do_without_a_display():
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")  # it remarks on every popup


class Stalls:
    """`busiest` counts only the window's own computing, so it means something on a loaded machine too."""

    def __init__(self):
        self._timer = QTimer(interval=5)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self.restart()

    def restart(self):
        self.longest = self.busiest = 0.0
        self._last = time.perf_counter(), time.thread_time()

    def _tick(self):
        now = time.perf_counter(), time.thread_time()
        self.longest = max(self.longest, now[0] - self._last[0])
        self.busiest = max(self.busiest, now[1] - self._last[1])
        self._last = now
