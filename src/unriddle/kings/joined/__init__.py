"""What only cylinders and tori need. Their other counts are sweeps of `strips`.

cylinders  as many kings as fit on a cylinder with even sides, in polynomial time
sampling   random placements
"""
