"""The compiled engine: our own loops, calling the user's functions as `translate` has made them.

takeover    translates, runs, and translates again if the run shows that it has to
entries     what the user's functions become
engine      one run of the loops
handback    what happens when compiled code fails on a state
table       its results
loops/      the loops themselves
"""
