"""How much pre-training the shipped weights had. Kept apart so that the command line's help needs no torch."""

DEFAULT_STEPS = 8000
DEFAULT_GENERATED = 4000
