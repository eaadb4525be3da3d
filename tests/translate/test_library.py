"""Each operator, built-in and method gives what Python's gives, or hands the work back."""

# ruff: noqa: E501 - a line of a table is one case

import ast
import random

import pytest

from tests.translate.harness import check, define
from tests.translate.samples import GLOBALS, MAKERS
from unriddle.translate.backend.code import DRAFT, FINAL

# Each line is translated as one tuple of expressions, so one that raises hides the others.
NATIVE = """
m + n, m - n, m * n, m & n, m | n, m ^ n, -m, +m, ~m, abs(m), m < n, m >= n, m == n
m // n, m % n, divmod(m, n)
m // 8, m % 8, m // 7, m % 7, m // -3, m % -3, 100 // (abs(m) + 1), m >> 3, m << 3, m ** 2
m << k, m >> k, m >> 70 * k, 2 ** k, i ** k, (-1) ** k
big + huge, big - huge, big * huge, big & huge, big | huge, big ^ huge, -big, ~big, abs(big)
big < huge, big == huge, big != m, min(big, huge), max(big, m, 0), big.bit_length(), big.bit_count()
big // (abs(m) + 1), big % (abs(m) + 1), big % 119315717514047, big // 10**9, big % 2**64, big % 10**25
divmod(big * huge, abs(huge) % (2**63 - 1) + 1), divmod(big, abs(big + huge) % 2 ** (30 + abs(k) * 6) + 1)
big >> abs(k) * 20, big << abs(k), big & 255, bin(big).count("1"), bool(big), (big, huge) < (huge, big)
big in (1, huge), big in {huge, 2**64}, sorted([big, huge, m]), {big: 1}.get(huge), [big][0] + 1
pow(m, abs(n), 1000003), pow(i, abs(j)), math.gcd(m, n), math.lcm(i, j, 6), math.isqrt(abs(m))
flag + flag, flag & (i > 0), flag | i, flag ^ True, -flag, flag * 2.5, not flag, flag is True, (1, 2)[flag]
x + y, x - y, x * y, -x, abs(x), x < y, x >= y, x == y, x != y, x == i, x < m, bool(x), min(x, y), max(i, x)
x / y
i / j, m / n
x // y, x % y
abs(x) ** 0.5, i ** 2.0, math.sqrt(abs(x)), math.fabs(i), float(m), math.isinf(x), math.isnan(x), x.is_integer()
math.hypot(i, j), math.hypot(m, n, i / 7), math.dist(p, q), math.dist((m / 3, i), (n / 1e5, j)), math.hypot(x)
{1: "a", 2: "b"}.get(i), [3, 4, 5][flag], {"a": (1, 2)}.get(c, s), [1, 2] + items, {1: 2} | table
math.sin(m), math.cos(x), math.atan(i / 3), math.atan2(x, i), math.exp(i), math.radians(m), math.degrees(x)
math.log(m), math.log2(n), math.log10(m), math.asin(i / 5), math.acos(j / 5), math.tan(i)
[list(c.items()) for a, b in [(Counter(row), Counter(table))] for c in (a + b, a - b, a | b, a & b)]
Counter(row) >= Counter(items), Counter(s) <= Counter(t), Counter(s) == Counter(a=i), list(Counter(table).elements())
JOBS[i]["id"] + 1, [k for k in JOBS[i]["after"]], JOBS[i].get("name", "").upper(), copy.deepcopy([list(r) for r in rows])
sum([x, y, 0.1]), sum([0.1] * 10, x), sum([0.1] * 10, i), sum(k / 3 for k in long), sum((k * 1e16 / 7 for k in row), 0.1), sum(HEIGHTS)
SHORTS[i], SHORTS[j] * 40_000, len(SHORTS), [k for k in SHORTS], DOUBLES[flag + 0], LIVE[flag], data.count(abs(i))
int(x), round(x), math.floor(x), math.ceil(x), math.trunc(x), round(i), int(flag)
z + w, z - w, z * w, z * 1j, z + i, i * z, -z, z == w, z == i, z.real, z.imag, abs(z), z.conjugate(), bool(z)
complex(i, j), complex(x), i.real, i.imag, z in TURNS, (z + step) * step, TURNS[step], step == z
number + 1, number * number, number == i, number < j, -number, abs(number), number in (1, 2.0), bool(number)
maybe is None, maybe is not None, maybe == i, maybe or 5, maybe and 5, not maybe, maybe in (None, 1)
maybe + 1
thing == i, thing == p, thing == s, thing != None, isinstance(thing, int), isinstance(thing, (str, tuple))
thing in NAMES, thing in table, thing in row, type(thing) is int, isinstance(thing, int | None), [thing] == [maybe]
i < j <= k, i == j == k, 0 <= i < 3 > j, i and j or k, i if j else s, s or None, (row or p)[0]
s + t, s * i, i * t, s == t, s < t, s >= t, t in s, c in s, len(s), s[::-1], s[i:j], s[i:], bool(s), s == c
s[i], ord(s[i]), s[i] == c, s[i] in "ab", s[i] < "b", s[i] + c, s[i] * 2, s[i][0], s[i] == "ab"
s[i:j:k]
s.lower(), s.upper(), s.swapcase(), s.isdigit(), s.isalpha(), s.isalnum(), s.islower(), s.isupper(), s.isspace()
c.lower(), c.upper(), c.isdigit(), c.isalpha(), c.islower(), c.isupper(), chr(ord(c) + 1), c in "abcdefghij"
s.find(t), s.find(c), s.find(t, i), s.find(c, i), s.rfind(t), s.count(t), s.count(c), s.startswith(t), s.endswith(t)
s.index(c), s.rindex(c), s.index("a", i)
s.split(), s.split(","), s.split("a", i), s.strip(), s.lstrip("a"), s.rstrip(t), s.partition("b"), s.isascii()
s.replace("a", t), s.replace("ab", "", 1), s.replace(c, "xy"), s.startswith(("a", "b")), s.endswith(("a", t))
s.removeprefix(t), s.removesuffix(t), s.ljust(k), s.rjust(6, c), "1".zfill(k), list(s), tuple(s), sorted(s)
"".join(words), ", ".join(words), c.join(s), "".join(reversed(s)), "".join(sorted(s)), "-".join(map(str, row))
str(m), f"{m},{s}:{c}", int(digits), [int(d) for d in str(abs(m))], s in NAMES, max(s, t), min(words, default="")
data + data, data[i:], list(data), len(data), 2 in data, data.find(data[1:]), bytes(b + 1 for b in data), data < b"\\2"
row + other, row * k, row[i:j], row[::-1], row == other, row < other, row >= p, i in row, len(row), row.count(i)
row[i], row.index(j), row[:i] + (j,) + row[i + 1 :], (*row, k), (*p, *row, *s)
row[i:j:k], items[i:j:k]
p + q, p == q, p < q, p[::-1], p * 2, p == row, p in cells, p in area, p in grid, p in MANY, (m, n) in MANY
p[i], (i, j, k)[i], (s, p, i)[k], (x, y)[flag]
items + [i], items * 2, items[i:j], items[:], items == list(row), items < [1], i in items, list(items), items.copy()
sum(row), sum(row, 10), sum(rows, ()), sum(k > 0 for k in row), math.prod(row), any(row), all(row), len(rows)
min(row), max(row), min(cells), max(cells, key=sum), min(row, key=abs), min(i, j, key=abs), max(p)
min(row, default=None), max((k for k in row if k > i), default=i), min(words, key=len, default=s)
sorted(long), sorted(long, reverse=True), sorted(long, key=abs), sorted(long, key=lambda k: k % 3, reverse=flag)
sorted(cells), sorted(rows), sorted(words), sorted(cells, key=operator.itemgetter(1)), sorted([x, 1, 0.5] if x < 9 else [])
list(enumerate(s)), list(enumerate(row, i)), list(zip(row, other)), list(zip(row, s, range(2))), list(zip(p, q))
list(zip(row, other, strict=True))
list(zip(row, repeat(s))), list(zip(s, count(i, j), cycle(p))), list(map(pow, row, repeat(2))), list(zip(count(), s))
list(zip(row, cycle(other)))
bag.union(*rows), set().union(*(set(r) for r in rows)), bag.difference(*rows), bag.intersection(*rows), frozenset.union(*[bag, sack][flag:])
heapq.nsmallest(2, row), heapq.nlargest(3, cells, key=sum), bisect.bisect_left(sorted(cells), i, key=max), bisect.bisect(row, i, key=abs)
math.hypot(*(k / 2 for k in row)), int(f"{abs(m):b}"[:40], 2), int(f"{abs(m):x}"[:9].upper(), 16), int(str(abs(i)), 10)
int(s, 16)
round(x if abs(x) < 9 else 0.25, 1), round(i / 8, 2), round(m % 10**6 / 1000 - 500, 2), round(i * 0.05, 1), round(i / 2, 0), round(m, 3), round(-abs(i) / 1e9, 2)
door | Door.RED, door & door, functools.reduce(operator.xor, [door, Door.RED, door])
point._replace(**{name: getattr(point, name) - i for name in ("row", "column")})
len([k for k in row if k > i]), sum([k * j for k in row]), len([k for k in bag if k]), len([k // i for k in row]), sum([x * k for k in p])
list(zip(*rows)), list(zip(*cells)), list(map(operator.add, row, other)), list(map(len, rows)), list(map(str.upper, s))
list(filter(None, row)), list(filter(lambda k: k > i, row)), list(reversed(row)), list(reversed(range(i, j)))
next(k for k in row if k > i), next(iter(row))
next((k for k, slot in enumerate(slots) if slot), None), slots.count(None), None in slots, slots[::-1] == slots
functools.reduce(operator.xor, row, 0), functools.reduce(lambda a, b: 2 * a + b, row), max(*p), min(*row, 9, 8)
list(range(i)), list(range(i, j)), list(range(j, i, -1)), i in range(j), m in range(i, 999, 3), len(range(i, j))
list(range(i, j, k)), len(range(i, j, k)), 1 in range(i, j, k)
range(i, 9)[j], range(10)[i]
list(product(row, s)), list(product(p, repeat=2)), list(product(range(2), repeat=abs(k))), list(product(*rows))
list(combinations(row, 2)), list(combinations(s, 3)), list(combinations(row, abs(k))), list(combinations(row, 5))
list(combinations_with_replacement(row, 2)), list(combinations_with_replacement(p, abs(k)))
list(permutations(row, 2)), list(permutations(row[:4])), list(permutations(s[:5], abs(k))), list(permutations((i, j, k)))
list(chain(row, s, [i])), list(chain(*rows)), list(chain.from_iterable(rows)), list(pairwise(row))
list(accumulate(row)), list(accumulate(row, max)), list(accumulate(row, initial=i)), list(islice(count(i, j), 3))
list(islice(row, 1, 4)), list(islice(cycle(s), 1, 7, 2)), list(repeat(i, j)), list(takewhile(bool, row))
list(dropwhile(bool, row)), list(filterfalse(None, row)), list(compress(s, row)), list(starmap(min, cells))
list(zip_longest(row, s)), [(k, len(list(run))) for k, run in groupby(s)], [k for k, _ in groupby(row, abs)]
bag | sack, bag & sack, bag - sack, bag ^ sack, bag <= sack, bag < sack, bag >= sack, bag > sack, bag == sack
i in bag, x in bag, len(bag), bool(bag), bag | {i}, bag - {i, j}, set(row), frozenset(s), {*row, i}, set(bag) == bag
bag.union(row, other), bag.intersection(row), bag.difference(row), bag.symmetric_difference(row), bag.copy()
bag.issubset(row), bag.issuperset(row), bag.isdisjoint(row), area & MANY, area - MANY, area <= MANY, len(MANY - area)
sorted(bag | sack), sum(bag - sack), min(bag | {9}), max(area | {p}), any(k > i for k in bag | sack), sorted(set(words))
{(r + i, c) for r, c in area | {p}}, {k % 3 for k in row}, frozenset({bag, sack}), {bag: 1}.get(sack), len({*rows})
sorted(abs(v) for v in {z, w}), sorted({x, 1.5} if x < 9 else ()), sorted({flag, i > 0}), sorted(v.size for v in {point})
{frozenset(pair) for pair in combinations(bag | sack, 2)}, sorted(permutations(bag | {0}, 2)), list(bag), list(NAMES)
table.get(i), table.get(i, s), i in table, len(table), list(table), list(table.values()), list(table.items())
table[i], grid[p], grid[i, j]
grid.get(p) != "#", grid.get(p) == ".", grid.get(p, "#") in "#x", i in table.values(), i in table.keys(), table.keys() & bag
{k: -k for k in row}, dict(cells), dict(zip(s, row)), dict(table), table | {i: j}, {**table, i: s}, dict.fromkeys(row, 0)
dict(Counter(s)), Counter(row)[i], Counter(row).most_common(2), max(Counter(set(s)).values(), default=0), Counter(s).total()
max(table, key=table.get), sorted(table.items(), key=lambda entry: entry[1]), ROADS[i], len(ROADS[j])
point + p, point.size, point.row, point[1], tuple(point), point == p, point._replace(row=i), list(point.around())
Point(i), Point(column=i, row=j), Point(*p), Point.origin(), point in area, point < p, point[:1], isinstance(point, tuple)
robot.refuel(i), robot.refuel(), robot.at.row, Robot(point), robot == Robot(point, i), len(robot.keys), robot in {Robot(point)}
dataclasses.replace(robot, at=point, keys=robot.keys | {c}), Robot(point, i) < Robot(robot.at, 9), getattr(robot, "no", i)
way.value, way.name, way.opposite(), way is Way.EAST, way == Way.NORTH, way in (Way.EAST, None), list(Way), {Way.EAST: 1}.get(way)
Way(p)
tool + 1, tool == i, tool < Tool.ROPE, Tool((tool + 1) % 3), "abc"[tool], int(tool), bool(tool), tool in table, tool.value
town.toll, [other.toll for other in town.roads], town in town.roads, len({town, *town.roads})
[move(i) for move in MOVES], [getattr(point, name) for name in ("row", "size")], (lambda a, b=j: a - b)(i)
[(a, b) for a in row if a for b in range(a) if b % 2], [[a * b for a in row] for b in other], [k for a in row if (k := a * a) > 3]
BYTES[i, j], int(BYTES[i][j]) + 200, BYTES[i, j] > 100, BYTES[i, j] // 2, BYTES[i, j] * 0.5, BYTES.shape, len(BYTES[i])
BYTES[0, i] + BYTES[1, j]
BYTES[0, i] - 100, WORDS[j, 0] - m
WORDS[p] * m, [int(k) for k in WORDS[i]], abs(WORDS[i, j]), HEIGHTS[flag + 0] + i, not WALLS[i], WALLS[i] + 1
WORDS[tuple(k % 3 for k in p)], WORDS[i, j] ** 2, 2 ** BYTES[1, i % 2], WORDS[0, 0] ** abs(k)
WORDS[row[:2]]
BYTES[i % 2, j % 3] ** 2, WORDS[row[:k] if i > 2 else p]
f"{m:06d}", f"{m:b}", f"{m:4x}", f"{i:08b}", format(n, "o"), format(i, ""), f"{i:0}", f"{i:00}", f"{i:1}"
f"{big:x}"
"a".__eq__(s), (1, 2).__eq__(p), i.__eq__(j), bag.__eq__(sack), data.__eq__(b"")
bisect.bisect(sorted(row), i), bisect.bisect_left(sorted(row), i), functools.partial(max, 2)(3), operator.neg(i)
"""

BY_PYTHON = """
s.title(), s.center(9), f"{m:>5x}", "%d" % i, repr(p), str(x), hex(m), bin(m)[2:], "{}-{}".format(i, s)
math.cosh(i), math.comb(abs(i) + 5, 2), round(i / 7, j)
max(words, key=str.title, default=s), sorted(words, key=str.title), min(i, j, key=hex), list(map(hex, row))
z / 2, 1j ** i, Door.RED in door, bool(door), ~door, Way[way.name]
np.hypot(i, j), float(np.sqrt(abs(i))), np.abs(HEIGHTS[flag + 0] - i), np.linalg.norm(np.subtract(p, (i, j))), np.maximum(i, j)
int(BYTES[abs(i) % 2].sum()), f"{i:+03}", f"{flag:d}", f"{x:3}", f"{s:5}", table == {i: j}, s.encode().hex(), m.to_bytes(8, signed=True)
"""


def function_and_cases(expression, count=150):
    tree = ast.parse(expression)
    names = sorted({node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} & set(MAKERS))
    function = define(f"def f({', '.join(names)}):\n    return {expression}\n", **GLOBALS)["f"]
    rng = random.Random(expression)
    return function, [tuple(MAKERS[name](rng) for name in names) for _ in range(count)]


@pytest.mark.filterwarnings("ignore:overflow encountered")
@pytest.mark.parametrize("expression", NATIVE.strip().splitlines())
@pytest.mark.parametrize("effort", [DRAFT, FINAL])
def test_it_is_translated(expression, effort):
    outcome, share = check(*function_and_cases(expression), effort=effort)
    assert (outcome.program.gaps, outcome.program.python_calls) == ([], [])
    assert share > 0.25


@pytest.mark.parametrize("expression", BY_PYTHON.strip().splitlines())
def test_it_is_asked_of_python(expression):
    outcome, share = check(*function_and_cases(expression))
    assert outcome.program.python_calls
    assert not outcome.program.gaps
    assert share > 0.8


@pytest.mark.parametrize(
    "expression",
    ["sum([0.1] * 10, flag)", "sum([huge, -huge, 0.1, 0.2, 0.3])", "sum([i, 0.1, x, j])"],
)
def test_a_sum_of_floats_and_ints_is_rounded_as_pythons_is(expression):
    outcome, _ = check(*function_and_cases(expression))
    assert not outcome.program.gaps
