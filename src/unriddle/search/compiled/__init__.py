"""The compiled engine: our own loops, calling the user's functions as `translate` has made them.

takeover    translates, runs, and translates again if the run shows that it has to
entries     what the user's functions become
engine      one run of the loops, and the states that they hand back to Python
table       its results
loops/      the loops themselves
"""
