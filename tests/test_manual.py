"""The manual's commands and links. Pytest runs its Python examples as doctests."""

import re
import shlex
from doctest import ELLIPSIS, OutputChecker
from pathlib import Path

import click
import pytest

from unriddle.cli._app import commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def transcript(page):
    """Each `$ command` in the page's console blocks, with the output shown for it."""
    for block in re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            line, _, shown = step.partition("\n")
            yield shlex.split(line, comments=True), shown


@pytest.mark.parametrize("page", [p for p in PAGES if any(transcript(p))], ids=lambda p: p.name)
def test_transcripts_show_what_the_commands_print(page, cli, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    for (program, *arguments), shown in transcript(page):
        if program == "cat":
            Path(arguments[0]).write_text(shown, "utf-8")
            continue
        piped = ""
        if "|" in arguments:
            bar = arguments.index("|")
            first, arguments = arguments[:bar], arguments[bar + 2 :]
            piped = " ".join(first) if program == "echo" else cli(*first).out
        elif arguments[0] == "words" and not Path(arguments[1]).exists():
            name = arguments[1].replace("wordle", "nyt_wordle")
            arguments[1] = request.getfixturevalue("shared_data") / "words" / name
        redirected = arguments[-2:-1] == [">"]
        outcome = cli(*(arguments[:-2] if redirected else arguments), stdin=piped)
        assert outcome.status == 0, outcome.err
        if redirected:
            Path(arguments[-1]).write_text(outcome.out, "utf-8")
        elif shown:
            assert OutputChecker().check_output(shown, outcome.out, ELLIPSIS), outcome.out


def test_every_command_mentioned_has_the_options_that_it_is_given():
    """Only parsed, since some take hours or need a cluster."""
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    lines = re.findall(r"(?:^|`|\$ )unriddle (\w[^`#>\n]* --?[a-z][^`#>\n]*)", text, re.MULTILINE)
    assert len(lines) > 20
    for line in lines:
        command, arguments = commands, shlex.split(line)
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), arguments.pop(0))
            assert command, line
        known = {name for p in command.params for name in (*p.opts, *p.secondary_opts)}
        assert {a for a in arguments if re.match(r"--?[a-z]", a)} <= known | {"--help"}, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_map_shows_the_folders_that_exist():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    shown, outer = set(), ""
    for indent, name in re.findall(r"^(  |    )(\w+)/ ", text, re.MULTILINE):
        outer = name if indent == "  " else outer
        shown.add(name if indent == "  " else f"{outer}/{name}")
    source = ROOT / "src" / "unriddle"
    packages = [*source.glob("*/__init__.py"), *source.glob("*/*/__init__.py")]
    commands_folders = {f"cli/{path.name}" for path in (source / "cli").iterdir()} - {"cli/shared"}
    assert shown == {p.parent.relative_to(source).as_posix() for p in packages} - commands_folders
