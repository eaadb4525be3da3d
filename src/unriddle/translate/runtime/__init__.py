"""What translated code calls: values on the heap, sets, dicts, sorting, and the way to Python.

These modules are written in `dialect`. They are compiled once on a machine, and cached.
"""
