"""Rules that are Python functions, on cells of a byte each, in one to four dimensions.

stepper         the public side: checks arguments, and skips the periods of a cycle
cells           the vocabulary, with `neighbourhoods` and the cells that are `fixed`
forms           cells as arrays, text or coordinates
planes          to the bit planes, for a function that proves to have two states on 3 × 3
grid            leaps of several generations, on bands of the cells, one for each thread
padded          a band with margins, and one generation of it
rule            runs the function: in Python, or by the kernel that `kernels` finds for it
"""
