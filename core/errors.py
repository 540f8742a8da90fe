"""Failures that a user can act on. The message names the cause and, where there is one, the remedy."""


class StudioError(Exception):
    pass


class UnreadableFile(StudioError):
    """One document cannot be read. A batch records it and goes on."""


class ModelUnavailable(StudioError):
    """A model is neither on this PC nor downloadable, so no document can be handled."""
