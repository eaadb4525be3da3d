"""Short cuts for any number of kings, or exactly k, where a plain sweep of `strips` would be slow.

halves         any number on a wide board, with the kernel in `tiles`
interpolation  a few kings on a large board, from the counts on small ones
"""
