"""The means of writing code, which know nothing of Python's syntax.

Each class extends the one before: `Writer` (instructions and guards), `Boxing` (between registers
and the heap) and `Flow` (branches, loops and variables).
"""
