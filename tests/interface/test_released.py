"""What each release offered still works. Its folder holds what was recorded: never edit that."""

import json
import shlex
from pathlib import Path

import pytest

from tests.interface.surface import surface

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))
ANSWERS = [
    json.loads(line)
    for release in RELEASES
    for line in (release / "answers.jsonl").read_text().splitlines()
]
MAY_IMPROVE = {"moves", "memory", "seconds", "residues"}  # one of several best; estimates


def breaks(old, new):
    """The ways in which a call that suited the `old` description could fail on the `new`."""
    if new is None or old.keys() - new.keys():
        yield "is gone"
        return
    if "positional" in old:
        if new["positional"][: len(old["positional"])] != old["positional"]:
            yield f"takes {new['positional']} by position, not {old['positional']}"
        yield from (f"lacks {name}=" for name in old["keywords"] if name not in new["keywords"])
        yield from (f"requires {name}" for name in new["required"] if name not in old["required"])
        for name, default in old["defaults"].items():
            # None stands for the default, and every engine gives the same answer.
            if name != "engine" and new["defaults"].get(name, default) not in (default, None):
                yield f"has another default for {name}"
    yield from (f"lacks {c!r}" for c in old.get("choices", ()) if c not in new["choices"])
    yield from (f"differs in {k}" for k in ("value", "takes_value") if old.get(k) != new.get(k))


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_released_names_arguments_and_flags_remain(release):
    recorded, today = json.loads((release / "surface.json").read_text()), surface()
    broken = [f"{n} {how}" for n, old in recorded.items() for how in breaks(old, today.get(n))]
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(
    "change",
    [
        {"positional": ["b", "a"]},
        {"keywords": ["a"]},
        {"required": ["a", "b"]},
        {"defaults": {"b": 2}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_each_kind_of_break_is_noticed(change):
    both = ["a", "b"]
    old = {"positional": both, "keywords": both, "required": ["a"], "defaults": {"b": 1}}
    assert list(breaks(old, old | change)) and not list(breaks(old, old))


@pytest.mark.parametrize("case", ANSWERS, ids=lambda case: case["command"])
def test_released_json_keys_keep_their_values(cli, case):
    outcome = cli(*shlex.split(case["command"]), "--json", stdin=case["input"])
    assert outcome.status == case["status"], outcome.err
    for old, line in zip(case["answers"], outcome.out.splitlines(), strict=True):
        new = json.loads(line)
        for key, value in old.items():
            if key in MAY_IMPROVE:
                assert type(new[key]) is type(value), key
            else:
                assert new[key] == (pytest.approx(value) if key == "interval" else value), key
