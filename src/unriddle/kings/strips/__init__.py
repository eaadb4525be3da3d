"""Boards of one width, counted row by row: a single sweep gives every length and number of kings.

sweep     the job: start here
squares   a row of squares as a circuit, for any number of kings, any edges and any symmetry
blocks    a row of 2 x 2 blocks as a circuit, for as many kings as fit
circuits  building a circuit of additions
gates     running one
"""
