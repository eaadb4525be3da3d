"""The game in a terminal: its state on disk, its screen, and its coloured tiles."""
