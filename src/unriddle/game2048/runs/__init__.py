"""Many whole games, random or by a player, as tasks for threads, a cluster or a GPU."""
