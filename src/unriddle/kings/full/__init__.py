"""As many kings as fit on a board with even sides: Knuth's path count (see `reference`), compiled.

job         the order of the passes: start here
arcs        the rule between two rows, as a recurrence
storage     where a layer's entries lie
sweeps      the kernels of one step, which use `subsets`
halfway     joining the board's two halves, with the kernels in `pairing`
numpy_step  the same step on whole arrays, for sampling and the symmetric counts
"""
