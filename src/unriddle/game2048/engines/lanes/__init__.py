"""The `lanes` engine: a whole playout in each lane of a vector. Start at `rules.py`."""
