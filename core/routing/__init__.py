"""Which template a document belongs to, and where in a file each document begins. Nothing here imports torch."""
