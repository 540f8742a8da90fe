"""Everything but the window. Nothing here imports Qt."""

from core import telemetry

telemetry.switch_off()
