"""Any number of kings, or an exact number: a transfer that decides one square at a time.

`job` runs the kernel in `profiles`. For a few kings, `interpolation` shrinks the board first.
"""
