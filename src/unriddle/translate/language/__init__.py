"""Python's syntax: statements, expressions, calls and loops.

Every function is inlined into its caller, and every generator into the loop that consumes it. So
each is translated for the types that it is really given, and costs nothing to call.
"""
