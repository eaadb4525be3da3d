"""Other processors than this one."""

APPLE_SILICON = """
from unittest.mock import patch
import llvmlite.binding as llvm
import numpy as np

llvm.initialize_all_targets()
llvm.initialize_all_asmprinters()
llvm.get_host_cpu_features = llvm.targets.FeatureMap
with patch.multiple(
    llvm, get_process_triple=lambda: "arm64-apple-darwin24", get_host_cpu_name=lambda: "apple-m1"
):
    from unriddle.native import Array, kernel, target
from unriddle.native.vectors import VectorType, load, lookup, store

neon = target.named("neon")
assert neon.triple == target.HOST.triple and neon.features <= target.HOST.features

BYTES = VectorType(np.uint8, 16)

@kernel
def substitute(table: Array[np.uint8], text: Array[np.uint8]) -> None:
    store(text, 0, lookup(load(BYTES, table, 0), load(BYTES, text, 0)))

print(substitute.assembly())
"""


def test_apple_silicon_has_neon_though_llvm_lists_no_features(python):
    ran = python("-c", APPLE_SILICON, UNRIDDLE_CPU="host", UNRIDDLE_VECTOR_BYTES="")
    assert "tbl.16b" in ran.out, ran.err
