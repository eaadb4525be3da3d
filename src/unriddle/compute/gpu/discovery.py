"""Finding a card, or saying exactly why there is none."""

import ctypes
import os
from importlib.util import find_spec

from unriddle._errors import InputError, argument
from unriddle.compute.gpu import Gpu

_DRIVER = "nvcuda.dll" if os.name == "nt" else "libcuda.so.1"
_SUCCESS, _NO_DEVICE = 0, 100


def first_card() -> Gpu:
    """The card that CUDA lists first, or the simulator if Numba's switch for one is set."""
    if os.environ.get("NUMBA_ENABLE_CUDASIM") == "1":
        from unriddle.compute.gpu.simulator import Simulator

        return Simulator()
    _check_driver()
    if find_spec("numba_cuda") is None:
        raise InputError("the GPU needs numba-cuda: install unriddle with its extra, `gpu`")
    from unriddle.compute.gpu.card import Card

    return Card()


def _check_driver() -> None:
    on_cpu = argument("device", "cpu")
    try:
        status = ctypes.CDLL(_DRIVER).cuInit(0)
    except OSError:
        raise InputError(
            f"no NVIDIA driver was found ({_DRIVER}); install one, or use {on_cpu}"
        ) from None
    if status == _NO_DEVICE:
        raise InputError(
            "the NVIDIA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES, "
            f"or use {on_cpu}"
        )
    if status != _SUCCESS:
        raise InputError(f"the NVIDIA driver did not start (CUDA error {status}); check nvidia-smi")
