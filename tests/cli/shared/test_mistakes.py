import pytest


@pytest.mark.parametrize(
    ("arguments", "suggestion"),
    [
        ("seat", "seats"),
        ("Kings 8", "kings"),
        ("2084", "2048"),
        ("play", "2048 play"),
        ("2048 hnit", "hint"),
        ("kings 3 --thread 2", "--threads"),
        ("kings 3 -threads 2", "--threads"),
        ("kings 3 —json", "--json"),
        ("life --soup 3 -output=x", "--output"),
        ("2048 auto -games 2", "--games"),
        ("2048 hint --brances 2 x", "--branches"),
        ("words --lenght 2", "--length"),
        ("--verison", "--version"),
    ],
)
def test_a_mistyped_name_gets_a_suggestion(cli, arguments, suggestion):
    outcome = cli(*arguments.split())
    assert outcome.status == 2
    assert suggestion in outcome.err.partition("Did you mean")[2]


@pytest.mark.parametrize(
    ("earlier", "command", "warning"),
    [
        ("--board 4", "kings --board 6", "--board is given more than once, as 4 and 6; using 6"),
        ("-t1", "kings 3 --threads=2", "--threads is given more than once, as 1 and 2; using 2"),
        ("--seed 1", "2048 auto --seed 2 --max-moves 1 --json", "as 1 and 2; using 2"),
        ("--header", "words --no-header - --count 1", "both --header and --no-header"),
    ],
)
def test_an_option_with_two_values_takes_the_last_and_says_so(cli, earlier, command, warning):
    words = command.split()
    start = 2 if words[0] == "2048" else 1
    once = cli(*words, stdin="fjord")
    twice = cli(*words[:start], *earlier.split(), *words[start:], stdin="fjord")
    assert (twice.status, twice.out[:40]) == (0, once.out[:40])
    assert warning in twice.err and twice.err.count("\n") == 1


@pytest.mark.parametrize(
    "command",
    ["kings 3 -t 1 --threads 1 --json --json", "words - --count 2 --with fjord --with waltz"],
)
def test_repeats_that_lose_nothing_are_quiet(cli, command):
    outcome = cli(*command.split(), stdin="fjord waltz")
    assert (outcome.status, outcome.err) == (0, "")


def test_after_two_dashes_nothing_is_an_option(cli):
    assert "cannot read -json" in cli("life", "--", "-json").err


@pytest.mark.parametrize("escape", ["\x1b[2J", "\x1b]0;title\x07", "\x9b31m", "\r"])
@pytest.mark.parametrize(
    "command", ["{}", "kings --{}", "kings 3 {}", "kings {}", "kings --engine {}", "2048 {}"]
)
def test_usage_errors_hold_no_control_characters(cli, command, escape):
    outcome = cli(*(word.format(f"a{escape}b") for word in command.split()))
    assert outcome.status == 2
    assert "Error: " in outcome.err and outcome.err.replace("\n", "").isprintable()
