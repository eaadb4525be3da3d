"""A user's own Python functions, compiled together with a loop of ours.

Unlike a kernel, such code may allocate and raise, so it runs under Numba's ordinary dispatcher,
and is not cached on disk. Each function, and each that it calls, goes through the same steps:

    bytecode -> Numba's IR -> `folds` -> `rewrite` -> typing -> unoptimised LLVM IR

The dispatcher then links the pieces into the loop, and optimises the whole once. Importing this
package imports Numba.
"""

from unriddle.native.user.operations import FloatCosts, bits_of, heartbeat
from unriddle.native.user.program import Program, compile_loop
from unriddle.native.user.snapshot import snapshot
from unriddle.native.user.tables import as_spans, borrow, tabulate, type_of

__all__ = [
    "FloatCosts",
    "Program",
    "as_spans",
    "bits_of",
    "borrow",
    "compile_loop",
    "heartbeat",
    "snapshot",
    "tabulate",
    "type_of",
]
