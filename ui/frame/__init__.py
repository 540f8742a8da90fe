"""What surrounds the screens: the window, its sidebar, its steps and its progress bar."""
