import os
import subprocess
import sys

from core.telemetry import SWITCHES

SCRIPT = """
import os, core
from core.telemetry import SWITCHES
assert all(os.environ[name] == "1" for name in SWITCHES)
assert os.environ["USE_HUB_KERNELS"] == "0"

import huggingface_hub.constants, numpy
from core.reading.engines import load_engine
load_engine("rapidocr").recognise(numpy.zeros((48, 48, 3), "uint8"))
assert huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY
"""


def test_importing_core_switches_telemetry_off(tmp_path):
    # Some libraries keep quiet by themselves under CI. A runtime would leave a device id in the home folder.
    environment = {
        name: value for name, value in os.environ.items() if name not in ("CI", "USE_HUB_KERNELS", *SWITCHES)
    }
    environment |= dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"), str(tmp_path))
    subprocess.run([sys.executable, "-c", SCRIPT], env=environment, check=True)
    assert not list(tmp_path.iterdir())
