"""The checkpoints of a count: one for each top-level branch."""

from hashlib import sha256

from unriddle.compute.checkpoints import Checkpoints, Folder
from unriddle.compute.progress import note
from unriddle.words.engines.walker import Branch, Search
from unriddle.words.runs.counting import Count


class SavedCounts:
    """The job is named by all that decides its counts, so another list or question is another."""

    def __init__(self, folder: Folder, search: Search) -> None:
        pieces, size, letters = search.index.pieces, search.index.size, search.index.letters
        arrays = pieces.sets[:size], pieces.weights[:size], search.plan.after
        digest = sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()
        self._job = f"words: {size} letter sets of {letters} letters, {digest}"
        self._checkpoints = Checkpoints(folder, [self._job])

    def load(self, branches: list[Branch]) -> dict[Branch, Count]:
        stored = {each: self._checkpoints.load_numbers(self._job, _name(each)) for each in branches}
        counts = {branch: Count(*pair) for branch, pair in stored.items() if len(pair) == 2}
        note(f"{len(branches)} branches ({len(counts)} from checkpoints)")
        return counts

    def save(self, branch: Branch, count: Count) -> None:
        self._checkpoints.save(self._job, _name(branch), list(count))


def _name(branch: Branch) -> str:
    return sha256(repr(tuple(branch)).encode()).hexdigest()[:16]
