"""Everything a clerk has done in the window, kept in one SQLite file beside a store of documents."""
