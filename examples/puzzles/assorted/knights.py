"""Swap black and white knights, on bitboards."""

W, H = 4, 4
ATT = [0] * (W * H)
for s in range(W * H):
    for t in range(W * H):
        if {abs(s % W - t % W), abs(s // W - t // W)} == {1, 2}:
            ATT[s] |= 1 << t


def bits(b):
    while b:
        low = b & -b
        yield low.bit_length() - 1
        b ^= low


A, B = 0b1111, 0b111 << 13
A_END, B_END = 0b1111 << 12, 0b111
start = (A, B)


def successors(st):
    free = ~(st[0] | st[1])
    for side in 0, 1:
        for s in bits(st[side]):
            for t in bits(ATT[s] & free):
                n = list(st)
                n[side] ^= 1 << s | 1 << t
                yield tuple(n), 1


is_goal = lambda st: st == (A_END, B_END)
heuristic = lambda st: bin(st[0] & ~A_END).count("1") + bin(st[1] & ~B_END).count("1")
COST = 14
