"""Gosper's HashLife, for two-state rules on the unbounded grid.

A *node* of *level* n is a square of side 2ⁿ, made of four nodes of the level below, down to
*leaves* of 16 × 16 cells. Equal squares are one node. A node's *result* is its central half after
2ⁿ⁻² generations, which nothing outside it can affect, and so is computed only once.

    quadtree     a pattern as nodes, at rest: its population, box, cells and pictures
    nodes        the hash table of nodes and their results; `store` grows it and collects garbage
    leaves       the result of four leaves, on bit planes
    jumps        the result of any node
    grid         these as a `Grid`
"""
