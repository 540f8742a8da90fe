"""The Extract screen: every document and what became of it."""
