"""Where a mixed pile arrives, and the ways to put a document somewhere else."""
