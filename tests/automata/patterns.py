"""Patterns and checks that the automata tests share."""

import numpy as np

GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], np.uint8)
GLIDER_RLE = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
R_PENTOMINO = "x = 3, y = 3\nb2o$2o$bo!"
SHAPES = [(1, 1), (1, 9), (9, 1), (2, 2), (3, 63), (5, 64), (4, 65), (3, 256), (3, 257), (40, 7)]


def by_slices(cells, births, survivals, generations, wrap=False, mask=1):
    """The Moore rules in NumPy, for grids too large for the reference."""
    height, width = cells.shape
    cells = cells & mask
    for _ in range(generations):
        padded = np.pad(cells, 1, "wrap" if wrap else "constant")
        count = sum(padded[y : y + height, x : x + width] for y, x in np.ndindex(3, 3)) - cells
        cells = np.where(cells, np.isin(count, survivals), np.isin(count, births)) & mask
        cells = cells.astype(np.uint8)
    return cells


def state(stepper):
    return stepper.origin, stepper.shape, stepper.population, stepper.cells.tobytes()


GUN = (
    "x = 36, y = 9\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$"
    "10bo5bo7bo$11bo3bo$12b2o!"
)
LOPSIDED = (
    "MAPOZJnyEUg60ornDs/m9g+VrH8Ny6nZhNVTOanYFsDLxAFu+7EbfJd1NvxzOZJnyEUg60ornDs/m9g+VrH8Ny6nQ"
)
"""A rule with no symmetry."""
