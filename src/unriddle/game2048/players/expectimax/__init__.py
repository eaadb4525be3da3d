"""Expectimax search, and the player that uses it with a heuristic. Start at `reference.py`."""
