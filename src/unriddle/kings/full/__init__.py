"""As many kings as fit on a board with even sides: Knuth's path count (see `reference`), compiled.

clashes     the idea, and the work at one joint of a row: start here
storage     where a layer's entries lie
lanes       arithmetic on vectors of residues of 8, 16 or 32 bits
sweeps      the kernels of a step, with `mirror`
halfway     joining the board's two halves, with the kernel in `pairing`
job         the order of the passes
moduli      the choice of their size
numpy_step  a plain step on whole arrays, for sampling and the symmetric counts
"""
