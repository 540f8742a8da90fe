"""Work that must not hold up the window: worker processes, threads and the extraction batch."""
