"""Running a search to its end: as a listing, a count or a near miss, on threads or a cluster."""
