"""Many games or boards, as tasks for threads, a cluster or a GPU."""
