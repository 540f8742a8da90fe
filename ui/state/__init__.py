"""What the screens show and change, with no widget in it."""
