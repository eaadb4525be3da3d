"""Choosing the size of a path count's moduli: the fastest that fits the memory at hand.

A CPU is fastest with 15 bits, since it multiplies 16-bit lanes best. Bytes take half that memory,
and a little longer. A GPU's threads take an entry each, so it does least work with the widest. On a
cluster the memory at hand is unknown unless it is given, and more tasks are welcome.
"""

from typing import Any

from unriddle._errors import UnriddleError
from unriddle.compute.memory import NEGLIGIBLE, Memory, budget
from unriddle.kings.modular.jobs import Needs
from unriddle.kings.modular.primes import MODULUS_BITS, PRIME_BITS, are_enough

_NARROWEST_WIDTH = 10  # below this, a row does not fill the lanes, and fewer residues are quicker


def with_moduli(job: Any, memory: Memory, on_cluster: bool = False) -> Any:
    """The job with the fastest `modulus_bits` that fit, or else the smallest that are enough.

    A job with no such field is left as it is.
    """
    if not hasattr(job, "modulus_bits") or job.width < _NARROWEST_WIDTH:
        return job
    bound, on_gpu = job.bound(), job.needs().gpu_memory > 0
    sizes = [bits for bits in MODULUS_BITS if are_enough(bound, bits)]
    if not on_gpu and len(sizes) > 1:
        sizes.remove(PRIME_BITS)
    *faster, smallest = (job._replace(modulus_bits=bits) for bits in sizes)
    return next((each for each in faster if _fits(each.needs(), memory, on_cluster)), smallest)


def _fits(needs: Needs, memory: Memory, on_cluster: bool) -> bool:
    size = needs.gpu_memory or needs.memory
    if memory is not None and (on_cluster or not needs.gpu_memory):
        return size <= budget(memory)
    if size <= NEGLIGIBLE or on_cluster:
        return size <= NEGLIGIBLE
    return _fits_the_card(size) if needs.gpu_memory else size <= budget(None)


def _fits_the_card(size: int) -> bool:
    """False with no card too, so that an estimate gives the least that one must have."""
    from unriddle.compute.gpu import open_gpu

    try:
        open_gpu().require(size, "")
    except UnriddleError:
        return False
    return True
