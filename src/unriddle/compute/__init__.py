"""Where work runs: threads, progress and the memory budget. Internal."""
