"""The tests, and the manual's examples too, run every kernel with bounds checks."""

import os

os.environ.setdefault("UNRIDDLE_BOUNDS_CHECKS", "1")
