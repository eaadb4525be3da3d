"""The n-tuple player and its training. `network.py` has the idea, and `learning.py` the method."""
