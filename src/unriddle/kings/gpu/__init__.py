"""The count of `full` on a GPU: `job` launches the kernels in `cuda_sweeps`."""
