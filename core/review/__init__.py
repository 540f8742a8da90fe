"""An extracted document and what a clerk does to it, as frozen values. No database is involved."""
