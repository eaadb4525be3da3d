"""The tests and the examples in the manual run with bounds checks, on a GPU or its simulator."""

import os
import shutil
from importlib.util import find_spec

os.environ.setdefault("UNRIDDLE_BOUNDS_CHECKS", "1")
os.environ["UNRIDDLE_TABLES_DIR"] = os.devnull  # A review takes other players where tables exist.
if not (shutil.which("nvidia-smi") and find_spec("numba_cuda")):
    os.environ.setdefault("NUMBA_ENABLE_CUDASIM", "1")
