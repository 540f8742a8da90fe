"""The longest that the window's event loop goes without running a timer."""

import time

from PySide6.QtCore import QTimer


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
