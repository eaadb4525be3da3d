"""Python's syntax: statements, expressions, calls and loops.

A function is inlined into its caller, unless it is recursive, and a generator into the loop that
consumes it. So each is translated for the types that it is really given.
"""
