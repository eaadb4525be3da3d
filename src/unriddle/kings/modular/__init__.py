"""Counting modulo primes: what every compiled count shares.

jobs        what a count must offer, and the threads and memory that one residue gets
primes      which moduli a count needs, and the count from its residues
series      a job that gives many counts at once
runner      all the residues of some jobs, here or on a cluster, with checkpoints
worker      one residue on a cluster's worker
arithmetic  addition and multiplication of residues, for kernels
"""
