"""Exact tables for games of up to a dozen cells: a whole small board, or the rest of a formation.

A move keeps the sum of the tiles, and a spawn adds 2 or 4. So the boards fall into *layers* by
that sum, and each layer's values follow from those of the next two.

    subgame        what is to be solved: the cells, their limits and the goal
    slots          a number for each board within its layer
    solver         the values, from the last layer back to the first
    tables         the values on disk, and looking up a board's moves
    small_boards   2x2 and 3x3 as subgames, and their figures
"""
