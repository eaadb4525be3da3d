"""The search: `walk` is the depth-first kernel, and `simd` and `scalar` find the words that fit.

`plan`, `capacity` and `memo` are the walk's tables, and `walker` drives it from Python.
`sweep` settles small searches first, over the `viable` words, and `bounded_walk` finds high scores.
"""
