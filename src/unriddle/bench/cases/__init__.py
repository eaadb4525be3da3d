"""One module a puzzle, each with `cases(source: Source | None) -> Iterable[Case]`; and `gpu`."""
