"""Where work runs: threads, the GPU, a cluster; progress, checkpoints, memory. Internal."""
