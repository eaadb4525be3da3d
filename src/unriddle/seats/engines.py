"""The engines: which one a call asks for, and its rounds one by one."""

from collections.abc import Iterator

from unriddle._errors import InputError, one_of
from unriddle.compute.gpu import wants_gpu
from unriddle.compute.memory import Memory, require
from unriddle.compute.progress import phase
from unriddle.compute.threads import choose_threads
from unriddle.seats import bitplanes
from unriddle.seats.bitplanes import Resources
from unriddle.seats.layout import Grid, PackedLayout, SeatingRule
from unriddle.seats.tables import TABLE_BYTES, Table

ENGINES = ("bitplanes", "table4", "table3", "reference")

_BYTES_PER_CELL = {"bitplanes": 6, "table4": 7, "table3": 7, "reference": 1000}
_USUAL_RESOURCES = Resources()


def engine_named(name: str | None, table: Table | None) -> str:
    """The engine asked for, or else the default, or the one that runs the user's table."""
    if table is None:
        return ENGINES[0] if name is None else one_of("engine", name, ENGINES)
    if not isinstance(table, Table):
        raise InputError(f"table must be a seats.Table, not {type(table).__name__}")
    if name not in (None, "table4"):
        raise InputError(f"only the engine table4 runs a table, not {name!r}")
    return "table4"


def resources_for(engine: str, device: str, threads: int | None, memory: Memory) -> Resources:
    """The threads, memory and device of a call, checked."""
    if threads is None and memory is None and device == "cpu":
        return _USUAL_RESOURCES
    choose_threads(threads, worthwhile=False)  # only to check it
    if (gpu := wants_gpu(device)) and engine != "bitplanes":
        raise InputError(f"only the engine bitplanes runs on the GPU, not {engine}")
    return Resources(threads, memory, gpu)


def endless_rounds(
    layout: PackedLayout, rule: SeatingRule, engine: str, table: Table | None, resources: Resources
) -> tuple[Grid, Iterator[Grid]]:
    """The first grid, and the engine's endless rounds after it."""
    threads, memory, _ = resources
    needed = _BYTES_PER_CELL[engine] * (layout.height + 3) * (layout.width + 3)
    require(needed + TABLE_BYTES * (engine == "table4"), f"this layout on {engine}", memory)
    start = layout.grid()
    if engine == "bitplanes":
        return start, bitplanes.rounds(layout, rule, resources)
    from unriddle.seats import reference
    from unriddle.seats.tables import building, lookup

    if engine == "reference":
        return start, reference.rounds(start, rule)
    with phase("table"):
        if table is not None:
            entries = table.entries
        else:
            entries = (
                building.table3(rule) if engine == "table3" else building.table4(rule, threads)
            )
    return start, lookup.rounds(start, entries, rule, threads)
