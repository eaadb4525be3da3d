"""Programs that are easy to translate wrongly. Each is run afresh under each engine."""

# ruff: noqa: E501 - a line of a table is one case

import pytest

from tests.translate.harness import define, exactly
from tests.translate.samples import GLOBALS
from unriddle import search

TRAPS = {
    "a narrow NumPy int": "A = np.array([100, 120, 3], np.uint8)\ndef f(n): x = np.roll(A, n)[0]; return int(x + x + x)",
    "a narrow NumPy float": "A = np.float32([0.1, 0.7])\ndef f(n): return float(np.sum(A[: n % 2 + 1]) * 3.3)",
    "a NumPy bool": "def f(n): x = np.cumsum((n, 2))[-1]; return bool(~(x > 3))",
    "a view": "A = np.arange(6)\ndef f(n): v = np.flip(A)[:3]; v[0] += n % 2; return int(v[0])",
    "an array by another name": "A = np.arange(6)\ndef g(k): v = A; v += 1; return int(v[0])\ndef f(n): return g(n % 2)",
    "a ufunc of the user's": "L = []\ng = np.frompyfunc(lambda k: L.append(k) or len(L), 1, 1)\ndef f(n): return g(n % 2)",
    "a hidden method": "class T:\n def price(self): return 1\nROW = [T(), T()]\nROW[1].price = lambda: 7\ndef f(n): return ROW[n % 2].price()",
    "a cycle over a list": "def f(n):\n row = [1, n]; turns = cycle(row); row.append(9)\n return tuple(islice(turns, 5))",
    "a deque read as it grows": "def f(n): d = deque([0]); d.extendleft(k for k in (1, 1, n) if k not in d); return tuple(d)",
    "a star before a change": "def f(n): row = [1, n, 3]; return (*row, row.pop())",
    "names that are computed": "def f(n):\n row = [1, 2, n]\n def names(): row.pop(); return 'a', 'b'\n return (lambda a, b: a + b)(**{k: n for k in names()}), len(row)",
    "a method of the wrong class": "def f(n):\n try: return len(set.union(*[frozenset({n})] * (1 + n % 2)))\n except TypeError: return -1",
    "a list sought in a set": "def f(n):\n try: return [n] in {1, 2}\n except TypeError: return -1",
    "a bound of -1": "def f(n): return bisect.bisect_left([1, 3, 5], n, 0, -1)",
    "a cache with an equal key": "g = functools.cache(lambda x, y: x * y)\ng(3.0, 2)\ndef f(n): return g(n % 5, 2)",
    "a cache with a lone float": "g = functools.cache(lambda x: 2 * x)\ng(3.0)\ndef f(n): return g(n % 5)",
    "a cache of other types": "K = 1.0\ng = functools.cache(lambda x: (x * K, 0))\ng(3)\nK = 1\ndef f(n): return g(n % 5)",
    "a table that holds itself": "T = {'a': 1}\nT['b'] = T['c'] = T\ndef f(n): return T['a' if n >= 0 else 'x']",
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("trap", TRAPS)
def test_each_engine_gives_the_same_states(trap):
    def answers(engine):
        source = f"{TRAPS[trap]}\ndef moves(s): n = s[0] % 4; return [(s[0] + 1, f(n))]"
        moves = define(source, **GLOBALS)["moves"]
        return exactly(list(search.distances((0, None), moves, cost=1, within=12, engine=engine)))

    assert answers("compiled") == answers("plain")
