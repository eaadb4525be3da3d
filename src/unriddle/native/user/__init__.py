"""A user's own Python functions, compiled together with a loop of ours.

Unlike a kernel, such code may allocate and raise, so it runs under Numba's ordinary dispatcher,
and is not cached on disk. Each function, and each that it calls, goes through the same steps:

    `frontend` -> `folds` -> `calls`, `rewrite` -> Numba's typing -> `audit` -> unoptimised LLVM IR

The dispatcher then links the pieces into the loop, and optimises the whole once. Importing this
package imports Numba.

Data takes another way. `tables` copies it into the plain `words` that compiled code reads, and
`containers`, `strings` and `tuples` are what that code can do with them.
"""

from numba import typeof as type_of

from unriddle.native.user import containers  # noqa: F401 (it teaches Numba our types)
from unriddle.native.user.operations import FloatCosts, heartbeat
from unriddle.native.user.pipeline import compile_loop
from unriddle.native.user.program import Program
from unriddle.native.user.sharing import share, unpacker
from unriddle.native.user.snapshot import snapshot
from unriddle.native.user.states import bits_of, copy_state, same_state
from unriddle.native.user.tables import Packed, Unfit, tabulate

__all__ = [
    "FloatCosts",
    "Packed",
    "Program",
    "Unfit",
    "bits_of",
    "compile_loop",
    "copy_state",
    "heartbeat",
    "same_state",
    "share",
    "snapshot",
    "tabulate",
    "type_of",
    "unpacker",
]
