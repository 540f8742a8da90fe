"""What a clerk marks on samples, as frozen values. No database is involved."""
