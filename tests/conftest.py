import os
import tempfile

# Set on import, so that they hold for Qt's plugin, for every fixture and for worker processes.
# One home for the whole run lets tests share cached readings and keeps them out of the user's workspace.
_home = tempfile.TemporaryDirectory(prefix="gc-studio-tests-", ignore_cleanup_errors=True)
os.environ["GC_STUDIO_HOME"] = _home.name
os.environ["QT_QPA_PLATFORM"] = "offscreen"


def pytest_unconfigure():
    _home.cleanup()
