"""Python's types and built-ins: what each operator, function and method means, as code.

A function here that `@emits` a built-in writes its code. One in `prelude` that `@stands_for` a
built-in is plain Python, and is translated like the user's own. Both go into `table`.
"""
