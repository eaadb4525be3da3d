"""Statements, functions and generators do what Python's do. What can't be done is named."""

# ruff: noqa: E501 - a line of a table is one case

import inspect
import random
from collections import defaultdict

import pytest

from tests.translate.harness import HANDED_BACK, check, define, run_compiled
from tests.translate.samples import GLOBALS, MAKERS
from unriddle.translate.analysis.purity import is_pure
from unriddle.translate.program import Refused

NATIVE = """
def loops_with_else(row, i):
    total = 0
    for k in row:
        if k == i:
            break
        if k < 0:
            continue
        total += k
    else:
        total = -total
    while i > 0:
        i -= 2
        if i == 1:
            break
    else:
        i = None
    return total, i

def text_that_is_no_number(s, c, digits):
    found = []
    for text in (s, c, digits, digits + c):
        try:
            found.append(int(text))
        except ValueError:
            found.append(None)
    return found

def an_error_in_the_message_of_another(row, i):
    try:
        raise ValueError(f"{i} is {row[i]}")
    except ValueError:
        return "raised"
    except IndexError:
        return "never made"

def both_ends_and_a_heap(row, other, i):
    ring, heap, ordered = deque(row), [0, *row], sorted(row)
    ring.extendleft(k + 1 for k in other)
    heapq.heapify(heap)
    bisect.insort_left(ordered, i)
    return ring, heapq.heappushpop(heap, i), heapq.heapreplace(heap, -i), heap, ordered

def keywords_passed_on(i, j):
    def inner(a, b=2, *, c=3):
        return a, b, c
    def wrapper(*args, **kwargs):
        return inner(*args, **kwargs)
    def keeping(c=0, **others):
        return inner(c, **others)
    return wrapper(i), wrapper(i, c=j), wrapper(b=i, a=j), keeping(c=i, b=j)

def a_method_of_several_classes(row, other, flag):
    either = row if flag else list(other)
    return either.count(either[0]), either.index(either[-1])

def one_of_several_ranges(i, j, flag):
    path = range(i + 1, j + 1) if i < j else range(j, i)
    if flag:
        path = range(9, 0, -2)
    return list(path), len(path), i - 1 in path

def a_variable_changes_type(row):
    best = None
    for k in row:
        best = k if best is None else (best, k) if isinstance(best, int) else 0.5
    return best

def a_variable_may_be_unbound(row, flag):
    if flag:
        chosen = 1
    for last in row:
        pass
    return last, chosen if flag else 0

def unpacking(row, p, s):
    (a, b), *rest = p, 1, 2
    first, *middle, last = row
    x, y = s[:2]
    a, b = b, a
    return a, b, rest, first, middle, last, x, y

def lists(row, i, j):
    made = list(row)
    made.append(i)
    made += [j, j]
    made.extend(k * k for k in row)
    made.insert(i, 7)
    made[0], made[-1] = made[-1], made[0]
    made[1] += 1
    made[i:j] = row
    taken = made.pop(), made.pop(0)
    del made[j:]
    made.reverse()
    alias = made
    alias.append(None)
    other = [3, 1, 2, 1]
    other.remove(1)
    other.sort(key=lambda k: -k)
    return made, taken, other

def a_list_grows_while_it_is_read(i):
    queue = [i]
    for k in queue:
        if 0 < k < 30:
            queue.append(2 * k)
    return queue

def nested_lists(rows, i):
    grid = [list(row) for row in rows]
    same = [[0] * 2] * 2
    same[0][1] = grid[0][0] = i
    return tuple(map(tuple, grid)), same

def flood_fill(grid, p):
    seen, queue = {p: 0}, deque([p])
    while queue:
        r, c = here = queue.popleft()
        for there in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            if grid.get(there) == "." and there not in seen:
                seen[there] = seen[here] + 1
                queue.append(there)
    queue.appendleft(1)
    queue.extend((2, 3))
    queue.rotate(r)
    return seen, queue

def heaps(long):
    heap = list(long[:9])
    heapq.heapify(heap)
    for k in long[9:]:
        heapq.heappush(heap, k)
    return [heapq.heappop(heap) for _ in range(len(heap) // 2)], heap

def dicts_and_sets(row, i):
    groups, counts, seen = defaultdict(list), Counter(), set()
    for k in row:
        groups[k % 3].append(k)
        counts[k] += 1
        seen.add(k)
    seen.discard(i)
    seen |= {9, 8}
    seen -= {8}
    seen.update(row[:1])
    seen.remove(9)
    plain = dict(groups)
    plain.setdefault(i, []).append(0)
    return plain.pop(0, None), plain, dict(counts), seen

def generators(row, i):
    def walk(start):
        yield start
        for k in row:
            if k == i:
                return
            yield from (start + k, -k)
        yield 99
    total = 0
    for k in walk(i):
        if k == 4:
            break
        total = 2 * total + k
    doubled = (2 * k for k in walk(0))
    return total, list(doubled)

def closures(i, row):
    def make(step):
        return lambda k, twice=False: k + step * (1 + twice) + i
    add = make(3)
    i += 1
    count = 0
    def bump(by, *more, times=1):
        nonlocal count
        count += by * times + len(more)
    bump(2)
    bump(1, 0, 0, times=i)
    return add(1), add(2, twice=True), count, sorted(row, key=add)

def matching(thing, row, point, way):
    match thing:
        case None | 0:
            a = "nothing"
        case int(k) if k < 0:
            a = -k
        case (0, c) | (c, 0):
            a = c
        case str() as word:
            a = word[:1]
        case _:
            a = 0.5
    match row:
        case []:
            b = 0
        case [only]:
            b = only
        case [1, *rest, last]:
            b = rest, last
        case _:
            b = None
    match point, way:
        case Point(0, column), Way.EAST:
            return a, b, column
        case Point(row=r), _ if r > 0:
            return a, b, r
    return a, b

def exceptions(row, table, i, j):
    found = []
    for k in (i, j):
        try:
            found.append(table[row[k]] // k)
            if k == 3:
                raise ValueError("three")
        except IndexError:
            continue
        except (KeyError, ZeroDivisionError):
            found.append(None)
        except ValueError:
            break
        else:
            found.append("fine")
    assert i != 5, "five"
    return found

def cached(i, j):
    return steps(abs(i)) + steps(abs(j)), near(i), near(j), fibonacci(abs(i) * 20)

def recursion(row, i):
    return subsets(row, i), [], flatten(row, [], abs)

def bytearrays(data, i):
    cells = bytearray(data)
    cells.append(i + 4)
    cells[0], cells[-1] = cells[-1], cells[0] + 250
    return bytes(cells), bytes(cells[1:]), cells.index(i + 4) if i + 4 in cells else None, len(cells)

def nested_recursion(grid, p):
    seen, wall = set(), "#"
    def fill(r, c):
        if grid.get((r, c), wall) == wall or (r, c) in seen:
            return 0
        seen.add((r, c))
        return 1 + sum(fill(r + dr, c + dc) for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0)))
    first = fill(*p)
    seen.clear()
    return first, fill(0, 0), seen

def identity(rows, i):
    piles = [list(row) for row in rows]
    return [[a is b for a in piles] for b in piles], piles is not piles[:], CHILD.size(i)

def laziness(row, other):
    seen, found, pool = set(), [], list(row)
    for k in chain(row, (k for k in other if k not in seen)):
        seen.add(k)
        found.append(k)
    for a, b in combinations(pool, 2):
        pool[-1] = a + b
    return found, pool

def rounds_of_sets(bag):
    frontier = set(bag)
    for _ in range(3):
        found = set()
        for k in frontier:
            found.add(k // 2)
        frontier = {n for k in found for n in (k, -k)}
    return frontier

def sums_over_a_set(bag, area):
    total, best, is_odd, found = 0, -9, False, []
    for k in bag | {1}:
        doubled = 2 * k
        total += doubled
        best = max(best, k)
        if k % 2:
            is_odd = True
        found.append(k)
    for r, c in area | {(5, 5)}:
        if r == c == 0:
            return None
    return total, best, is_odd, sorted(found), len(found), 1 in found, min(found, key=abs, default=0)
"""

HELPERS = """
@functools.cache
def steps(n):
    return sum(range(n))

@functools.lru_cache(None)
def near(n):
    return [n - 1, {n: (n, "a")}]

@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

class Parent:
    def size(self, n):
        return 2 * n

class Younger(Parent):
    def size(self, n):
        return super().size(n) + super(Younger, self).size(1)

CHILD = Younger()

def subsets(row, total):
    return subsets(row[1:], total) + subsets(row[1:], total - row[0]) if row else int(total == 0)

def flatten(row, found, change):
    if row:
        found.append(change(row[-1]))
        flatten(row[:-1], found, change)
    return found or None

def even(n):
    return n == 0 or odd(n - 1)

def odd(n):
    return n != 0 and even(n - 1)

@functools.cache
def padded(n):
    return str(n).center(5)

def labels(n):
    return [f"{k:+}" for k in range(n)] or None

LOG = []

def noting(n):
    LOG.append(n)
    return n
"""

# Each of these may give another result in another order, so it must not give a wrong one.
BY_THE_ORDER_OF_A_SET = """
return list(bag)
return tuple(k for k in bag)
return next(iter(bag))
return set(bag).pop()
return [k for k in bag][0]
a, b = bag; return a
return "".join(str(k) for k in bag)
return dict(zip(bag, range(9)))
return dict(enumerate(bag))
return {k % 2: k for k in bag}
return list({k: 0 for k in bag})
return min(bag, key=lambda k: k % 2)
return sorted(bag, key=lambda k: k % 2)
return sum(1 / (abs(k) + 3) for k in bag)
return [a - b for a, b in combinations(bag, 2) if a + b == 1].count(1)
return functools.reduce(operator.sub, bag)
return Counter(k % 3 for k in bag).most_common(1)
return repr(bag)
for k in bag:\\n        last = k\\n    return last
for k in bag:\\n        if k > 0: break\\n    return k
for k in bag:\\n        if k > 0: return k
for k in bag:\\n        if k > 2: return 1\\n        if k < 0: return 2
n = 0\\n    for k in bag:\\n        n = 2 * n + k\\n    return n
n = 0\\n    for k in bag:\\n        n += k\\n        if k == 1: break\\n    return n
n = m = 0\\n    for k in bag:\\n        n += k; m += n\\n    return m
n = 0\\n    for k in bag:\\n        if k > 0: n = 1\\n        else: n = 2\\n    return n
s = ()\\n    for k in bag:\\n        s += (k,)\\n    return s
s = set()\\n    for k in bag:\\n        if k + 1 not in s: s.add(k)\\n    return s
s = set()\\n    for k in bag:\\n        s.add(k); s.discard(k + 1)\\n    return s
s = set()\\n    for k in bag:\\n        s.add(k)\\n        if k == 1: break\\n    return s
s = []\\n    for k in bag:\\n        s = s + [k]\\n    return s
return sum(([k] for k in bag), [])
s = [0]\\n    for k in bag:\\n        s[0] = k\\n    return s
s = []\\n    for k in bag:\\n        s.append((k, len(s)))\\n    return sorted(s)
n, s = 0, set()\\n    f = lambda: n\\n    for k in bag:\\n        n += k; s.add(f())\\n    return s
"""

MODULE = define(NATIVE + HELPERS, **GLOBALS)


def cases_for(function, count=300):
    rng, names = random.Random(function.__name__), inspect.signature(function).parameters
    return [tuple(MAKERS[name](rng) for name in names) for _ in range(count)]


def function_of(body, parameters="i"):
    return define(f"def f({parameters}):\n    {body}\n", **MODULE)["f"]


@pytest.mark.parametrize(
    "name", [line[4:].split("(")[0] for line in NATIVE.splitlines() if line[:4] == "def "]
)
def test_it_is_translated(name):
    outcome, share = check(MODULE[name], cases_for(MODULE[name]))
    assert (outcome.program.gaps, outcome.program.python_calls) == ([], [])
    assert share > 0.6


@pytest.mark.parametrize("body", BY_THE_ORDER_OF_A_SET.strip().splitlines())
def test_no_result_comes_from_the_order_of_a_compiled_set(body):
    function = function_of("bag = frozenset(row)\n    " + body.replace("\\n", "\n"), "row")
    try:
        outcome, _ = check(function, cases_for(function))
    except Refused as refusal:
        assert "order of a set" in refusal.remark.cause
    else:
        assert HANDED_BACK in outcome.results or outcome.program.python_calls


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return padded(i) + padded(-i)", "it calls `center`"),
        (
            "return even(abs(i))",
            "`even` is recursive, and is a generator or one of several",
        ),
        ("return [label + '!' for label in labels(i) or ()]", "it formats an int in this way"),
    ],
)
def test_a_pure_helper_is_called_in_python(body, cause):
    function = function_of(body)
    outcome, share = check(function, cases_for(function))
    assert {remark.cause for remark in outcome.program.python_calls} == {cause}
    assert share == 1


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("print(i)", "it calls `print`"),
        ("LOG.append(i)", "it changes a list from outside, which is a side effect"),
        ("noting(i)", "it changes a list from outside, which is a side effect"),
        ("TURNS[i] = 1", "it changes a dict from outside, which is a side effect"),
        ("global Z; Z = i", "it assigns to `Z`, which is a side effect"),
        ("TOWNS[0].toll += 1", "it assigns to `TOWNS[0].toll`, which is a side effect"),
        ("i += RANDOM.randrange(2)", "it"),
        ("i = next(COUNTER)", "it advances an iterator from outside, which is a side effect"),
        ("g = (k for k in range(i)); i = sum(g) + sum(g)", "it uses a generator twice"),
    ],
)
def test_a_side_effect_is_never_run_or_skipped(statement, cause):
    names = {
        **MODULE,
        "RANDOM": random.Random(1),
        "COUNTER": iter(range(9)),
        "TOWNS": [MAKERS["town"](random.Random(1))],
    }
    function = define(f"def f(i):\n    if i > 0:\n        {statement}\n    return i\n", **names)[
        "f"
    ]
    outcome = run_compiled(function, [(-1,), (2,)])
    assert outcome.results == [-1, HANDED_BACK]
    assert outcome.program.gaps[0].cause.startswith(cause)
    assert (MODULE["LOG"], next(names["COUNTER"])) == ([], 0)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("{'a': abs, 'b': (lambda n: -n)}", True),
        ("{'a': abs, 'b': noting}", False),
        ("{'a': abs, 'b': LOG.append}", False),
        ("{'a': abs, 'b': heapq.heappop}", False),
    ],
)
@pytest.mark.parametrize("call", ["TABLE['a'](i)", "[f(i) for name, f in TABLE.items()]"])
def test_a_function_from_a_table_is_pure_if_all_there_are(table, expected, call):
    names = define(f"TABLE = {table}\ndef f(i):\n    return {call}", **MODULE)
    assert is_pure(names["f"]) == expected


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("np.add(WORDS, i)", True),
        ("np.sum(WORDS, axis=i)", True),
        ("np.add(WORDS, i, WORDS)", False),
        ("np.sum(WORDS, out=i)", False),
        ("np.negative(*i)", False),
        ("list(map(np.negative, WORDS, WORDS))", False),
        ("np.add.at(WORDS, i, 1)", False),
        ("np.put(WORDS, i)", False),
        ("np.random.random(i)", False),
        ("np.random.shuffle(WORDS)", False),
        ("[row := np.asarray(WORDS), row.sort()]", False),
    ],
)
def test_a_call_of_numpy_is_pure_if_it_only_reads(call, expected):
    assert is_pure(function_of(f"return {call}")) == expected


def test_a_cached_list_cannot_be_changed():
    assert run_compiled(function_of("near(i).append(1)"), [(1,)]).results == [HANDED_BACK]


def test_a_defaultdict_that_would_have_grown_is_not_asked_for_its_keys():
    source = "def f(i):\n    return 3 in ROADS, ROADS[i]"
    function = define(source, ROADS=defaultdict(list, {1: [(4, 2)]}))["f"]
    results = run_compiled(function, [(1,), (3,), (1,)]).results
    assert results == [(False, [(4, 2)]), HANDED_BACK, (False, [(4, 2)])]


CLASSES = """
@dataclasses.dataclass(frozen=True)
class Doubled:
    n: int
    twice = 0

    def __post_init__(self):
        object.__setattr__(self, "twice", 2 * self.n)

@functools.total_ordering
@dataclasses.dataclass(frozen=True)
class Ranked:
    rank: int
    name: int

    def __lt__(self, other):
        return self.rank < other.rank

class Odd(Point):
    def __lt__(self, other):
        return self[1] < other[1] if type(other) is Odd else NotImplemented

    def __rmul__(self, other):
        return 7
"""


@pytest.mark.parametrize(
    "body",
    [
        "q = p if i > 0 else (p[0] + 0, p[1]); return q is p",
        "return same(p, p), operator.is_(p, p)",
        "return RARE[i % 2 * 1233] is None, RARE[i % 2 * 1235] == 1",
        "return risky(i) is None, risky(j) == 3",
        "return (Counter(p) if i > 0 else {1: 1})[j], ({1: 1} if i > 0 else Counter(p))[j]",
        "return ping(i * 999)",
        "return EMPTY[i], EMPTY == {}",
        "extend(i); return GROWING[0][-1]",
        "n = 0; found = []\n    for a, n in zip(p, (n + k for k in p)): found.append(n)\n    return found",
        "same = [[i]] * 2; made = copy.deepcopy(same); made[0][0] = 9; return made",
    ],
)
def test_what_looks_easy_and_is_not(body):
    names = define(f"{TRAPS}\ndef f(p, i, j):\n    {body}\n", **GLOBALS)
    assert check(names["f"], cases_for(names["f"], 40))[0].results


TRAPS = """
RARE = [k if k % 3 else "a" for k in range(3000)]  # a sample of this misses the next two
RARE[1233], RARE[1235] = None, 1.0
GROWING = [[0]]
EMPTY = defaultdict(int)

def same(a, b):
    return a is b and repr(a) != ""

def risky(n):
    return None if n > 3 else int(f"{3 // n:03}")

def ping(n):
    return n if n <= 0 else ping(0) + pong(n - 1)

def pong(n):
    return n if n <= 0 else pong(0) + ping(n - 1)

def extend(n):
    row = GROWING[0]
    row += (n,)
"""


@pytest.mark.parametrize(
    "expression",
    [
        "Doubled(i).twice",
        "Ranked(i, 0) > Ranked(j, 1), Ranked(i, 0) <= Ranked(j, 1), Ranked(i, 0) < Ranked(j, 1)",
        "Odd(i, j) > Odd(j, i), Odd(i, j) < Odd(j, i), Odd(i, j) * 2, 2 * Odd(i, j)",
        "Odd(i, j) < (j, i)",
        "sorted([Odd(i, j), Odd(j, i)]), min(Odd(i, j), Odd(j, i))",
    ],
)
def test_a_class_is_taken_at_its_word(expression):
    function = define(f"{CLASSES}\ndef f(i, j):\n    return {expression}\n", **GLOBALS)["f"]
    check(function, cases_for(function))
