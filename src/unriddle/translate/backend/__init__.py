"""From LLVM's text to running code. Only `jit` imports llvmlite."""
