"""From an object file to code that runs.

loader   a kernel as a built-in function, by way of one of these:
elf      on x86-64 Linux, with no need of LLVM
linker   LLVM's own, which also serves `translate`
"""
