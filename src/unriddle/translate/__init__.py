"""From a user's Python to machine code, in a fraction of a second. Internal.

Compiled code gives Python's answer or none: whatever it can't do exactly, it hands back.

    program         the way in: translates, pass after pass, and has LLVM compile the result
    analysis/       the source of a function, its names, and whether it is pure
    observe, types  what the user's values are like
    language/       statements, expressions, calls and loops
    library/        operators and built-ins, with prelude/ for those written in plain Python
    emitter/        instructions, boxing, control flow, and the check on the order of sets
    packing         values as a few bytes
    session         the machine that the code runs on, with runtime/ for what the code calls
    backend/        LLVM's text, the compiler of the runtime, and LLVM itself
"""
