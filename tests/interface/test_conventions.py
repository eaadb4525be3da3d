"""What means the same in every solver and in every command."""

from functools import partial

import click
import pytest

from tests.interface.surface import commands
from unriddle import (
    InputError,
    LimitExceeded,
    Progress,
    amphipod,
    automata,
    game2048,
    kings,
    search,
    seats,
    words,
)

ROOM = "L.LL.LL.LL\nLLLLLLL.LL\nL.L.L..L..\nLLLL.LL.LL\nL.LL.LL.LL"
WORDS = "fjord\ngucks\nnymph\nvibex\nwaltz\ncrane"
BOARD = "2 2 4 0\n0 8 0 0\n0 0 0 0\n0 0 0 2"
GLIDER = "x = 3, y = 3\nbo$2bo$3o!"


def many_words():
    return "\n".join(words.generate(10_000, length=4).words)


def doubling(n):
    return [(n + 1, 1), (2 * n, 1)]


# Each solves a small puzzle with the options given, and returns something that compares by ==.
SOLVERS = {
    "seats.settle": lambda **options: seats.settle(ROOM, **options).occupied,
    "seats.rounds": lambda **options: len(list(seats.rounds(ROOM, **options))),
    "amphipod.solve": lambda **options: amphipod.solve("BCBDADCA", **options).energy,
    "kings.count": partial(kings.count, 6),
    "kings.table": lambda **options: list(kings.table([(8, 8), (10, 10)], **options)),
    "kings.counts": partial(kings.counts, 4),
    "kings.recurrence": partial(kings.recurrence, "4xn"),
    "words.count": partial(words.count, WORDS),
    "words.find": lambda **options: list(words.find(WORDS, **options)),
    "game2048.hint": partial(game2048.hint, BOARD),
    "game2048.playouts": lambda **options: game2048.playouts(9, seed=1, **options).mean,
    "game2048.auto": lambda **options: game2048.auto(seed=1, branches=2, **options).mean,
    "search.shortest_path": lambda **options: (
        search.shortest_path(1, doubling, (99).__eq__, **options).path
    ),
    "automata.evolve": lambda **options: automata.evolve(
        automata.soup(16), generations=9, **options
    ).tolist(),
}
# The same solvers, on work that is long enough to be stopped.
LONG_JOBS = {
    "seats.settle": lambda **options: seats.settle(seats.generate(1500), "sight", **options),
    "seats.rounds": lambda **options: list(seats.rounds(seats.generate(200), **options)),
    "amphipod.solve": partial(amphipod.solve, "BCBDADCA", unfold=True, engine="dijkstra"),
    "kings.count": partial(kings.count, 18),
    "kings.table": lambda **options: list(kings.table([(34, 34), (36, 36)], **options)),
    "kings.counts": partial(kings.counts, 10),
    "kings.recurrence": partial(kings.recurrence, "14x2n"),
    "words.count": lambda **options: words.count(many_words(), 4, 5, **options),
    "words.find": lambda **options: list(words.find(many_words(), 4, 5, **options)),
    "game2048.hint": partial(game2048.hint, BOARD, player="expectimax", plies=9),
    "game2048.playouts": partial(game2048.playouts, 10**6),
    "game2048.auto": partial(game2048.auto, 100),
    "search.shortest_path": partial(search.shortest_path, 1, doubling, (10**9 - 1).__eq__),
    "automata.evolve": partial(automata.evolve, automata.soup(500), generations=10**5),
}

every_solver = pytest.mark.parametrize("name", SOLVERS)


@every_solver
def test_the_shared_arguments_leave_the_answer_as_it_is(name):
    options = {"engine": None, "memory": "1G", "max_seconds": 3600, "progress": lambda _: None}
    if name not in ("amphipod.solve", "search.shortest_path"):  # which threads would not help
        options["threads"] = 2
    assert SOLVERS[name](**options) == SOLVERS[name]()


@every_solver
def test_progress_is_reported_and_an_error_there_ends_the_work(name):
    def stop(report):
        assert type(report) is Progress and 0 <= report.done <= (report.total or report.done)
        raise InterruptedError

    with pytest.raises(InterruptedError):
        LONG_JOBS[name](progress=stop)


@every_solver
@pytest.mark.parametrize("limit", [{"max_seconds": 0}, {"memory": 1}], ids=str)
def test_a_limit_that_is_reached_is_an_error_that_names_no_flag(name, limit):
    with pytest.raises(LimitExceeded) as caught:
        LONG_JOBS[name](**limit)
    assert "--" not in str(caught.value)


@every_solver
@pytest.mark.parametrize("argument", ["engine", "memory", "max_seconds", "progress"])
def test_a_wrong_value_is_refused_by_the_arguments_name(name, argument):
    with pytest.raises(InputError, match=f"^{argument} must be"):
        SOLVERS[name](**{argument: "plenty"})


@pytest.mark.parametrize(
    ("puzzle", "text"),
    [(seats, ROOM), (amphipod, "BCBDADCA"), (game2048, BOARD), (automata, GLIDER)],
    ids=["seats", "amphipod", "game2048", "automata"],
)
def test_each_puzzle_parses_any_source_and_reads_back_what_it_renders(puzzle, text, tmp_path):
    shown = puzzle.render(puzzle.parse(text))
    assert puzzle.render(puzzle.parse(shown)) == shown
    (path := tmp_path / "puzzle").write_text(text, "cp500")  # nothing like ASCII
    assert puzzle.render(puzzle.parse(path, encoding="cp500")) == shown


def test_words_and_kings_use_the_same_names():
    assert list(words.parse(WORDS.encode("cp500"), encoding="cp500")) == WORDS.split()
    assert sorted(words.render(next(words.find(WORDS))).split()[:5]) == WORDS.split()[:5]
    assert kings.render(next(kings.placements(1)), (2, 2)).count("\n") == 1


def test_no_option_is_left_with_clicks_own_integers():
    plain = [
        (*path, option.name)
        for path, command in commands()
        for option in command.params
        if type(option.type) in (click.types.IntParamType, click.IntRange)
    ]
    assert plain == []


@pytest.mark.parametrize(
    "command",
    [
        "seats - --rule sight",
        "amphipod BCBDADCA --engine reference",
        "kings 6",
        "words - --length 4 --count-only",
        "life --soup 16 -g 9",
        "2048 auto",
        "2048 hint -",
    ],
)
def test_each_long_command_stops_at_max_seconds(cli, command):
    texts = {"seats": lambda: seats.render(seats.generate(1500)), "words": many_words}
    text = texts.get(command.split()[0], lambda: BOARD)()
    outcome = cli(*command.split(), "--max-seconds", 0, stdin=text)
    assert outcome.status == 3 and "--max-seconds" in outcome.err


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("seats", ROOM),
        ("amphipod", "BCBDADCA"),
        ("words", WORDS),
        ("life", GLIDER),
        ("2048 hint", BOARD),
    ],
    ids=lambda value: value.split()[0],
)
def test_each_reader_takes_a_pipe_and_an_encoding(cli, command, text):
    run = partial(cli, *command.split())
    named = run("-", stdin=text)
    assert named.status == 0
    assert run(stdin=text) == named
    assert run("--encoding", "cp500", stdin=text.encode("cp500")) == named
    assert run().status == 2
