"""The documents' rows: how they arrive, are reviewed, are filed and are found again."""
