"""Real inputs and known answers, where the shared data is at hand."""

import csv

import pytest

from tests.amphipod.burrows import draw, energy, unfolded
from unriddle import amphipod


def rows(shared_data, name):
    with (shared_data / "amphipod" / name).open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def known(text):
    return None if text == "none" else int(text)


@pytest.mark.parametrize(
    ("name", "count"), [("real.tsv", 12), ("two-deep.tsv", 500), ("four-deep.tsv", 200)]
)
def test_a_table(shared_data, name, count):
    table = rows(shared_data, name)
    assert len(table) == count
    for row in table:
        assert energy(draw(row["letters"])) == known(row["energy"]), row
        if "unfolded_energy" in row:
            assert energy(draw(unfolded(row["letters"]))) == known(row["unfolded_energy"]), row


@pytest.mark.parametrize(
    ("name", "energies"),
    [
        ("already-unfolded", [47232]),
        ("crlf-trailing-spaces", [15338]),
        ("three-deep", [26284]),
        ("two-diagrams", [19019, 47533]),
        ("walls-filled-in", [13558]),
    ],
)
def test_a_diagram_as_somebody_saved_it(shared_data, name, energies):
    solutions = amphipod.solve_all(shared_data / "amphipod" / "forms" / f"{name}.txt")
    assert [solution.energy for solution in solutions] == energies
