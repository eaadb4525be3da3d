"""Whole random games in bulk, one in each bit of a vector. Start at `planes.py`."""
