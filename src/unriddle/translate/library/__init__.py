"""Python's types and built-ins: what each operator, function and method means, as code.

`table` maps each function to its entry. An entry either emits code itself, here, or is plain
Python in `prelude`, which is translated like the user's own.
"""
