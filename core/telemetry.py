"""Nothing leaves the PC, so no dependency may report on its use."""

import os

# Each library reads its switch once, when it is imported.
SWITCHES = (
    "ORT_DISABLE_TELEMETRY",
    "OPENVINO_TELEMETRY_OPTOUT",
    "HF_HUB_DISABLE_TELEMETRY",
    "DO_NOT_TRACK",
)


def switch_off() -> None:
    os.environ.update(dict.fromkeys(SWITCHES, "1"))
    os.environ["USE_HUB_KERNELS"] = "0"  # or transformers may fetch code from the hub to run a model with
