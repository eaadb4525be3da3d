"""The game in a terminal: its state on disk, and its screen."""
