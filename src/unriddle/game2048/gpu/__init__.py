"""Playouts and Monte Carlo games on a GPU: the rules on words, the kernels, and their launches."""
