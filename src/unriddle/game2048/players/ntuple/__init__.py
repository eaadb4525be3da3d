"""The n-tuple player and its training. Start at `reference.py`."""
