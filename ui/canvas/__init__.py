"""The page on screen, with its marked values."""
