"""The search: `walk` is the depth-first kernel, and `simd` and `scalar` find the words that fit.

`plan`, `capacity` and `memo` are the walk's tables, and `walker` drives it from Python.
"""
