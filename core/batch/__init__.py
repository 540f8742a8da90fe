"""Many files through templates. One bad file never stops the rest, and each gets a result."""

from core.batch.sources import find_documents, find_sources

__all__ = ["find_documents", "find_sources"]
