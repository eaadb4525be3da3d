"""Files as each released format wrote them. These bytes must open for good: add, and never edit."""

import lzma
from pathlib import Path

from unriddle import game2048, kings
from unriddle.kings.full.job import FullBoards

CHECKPOINTS_1 = {
    2147483587: ("8372ac2e", 814177369),
    2147483629: ("e3f0bfc8", 814177285),
    2147483647: ("d832dbb4", 814177249),
}

GAME_1 = b"""unriddle 2048-game 1 73 9932acfd
{"size": 4, "seed": 1, "index": 0, "score": 52, "moves": "ldruldruldru"}
"""


def test_checkpoints_of_format_1_resume(tmp_path, monkeypatch):
    for prime, (checksum, residue) in CHECKPOINTS_1.items():
        header = f"unriddle checkpoint 1 79 {checksum}\n"
        body = f'{{"job": "full placements on 12x12", "task": "{prime}", "result": {residue}}}\n'
        (tmp_path / f"d6efc1f4-{prime}.checkpoint").write_bytes((header + body).encode())
    monkeypatch.delattr(FullBoards, "residue")  # so that nothing can be computed again
    assert kings.count(6, checkpoint=tmp_path) == 5109144543


def test_a_game_of_format_1_replays(tmp_path):
    (tmp_path / "game").write_bytes(GAME_1)
    game = game2048.Game.load(tmp_path / "game")
    assert game.board.rows == ((0, 0, 2, 2), (0, 2, 4, 16), (0, 0, 0, 4), (0, 0, 0, 0))
    assert game.score == 52


def test_weights_of_format_1_play_and_train_on(tmp_path):
    path, board = tmp_path / "weights", game2048.parse("2 2 4 0/0 8 0 0/0 0 0 0/0 0 0 2")
    path.write_bytes(
        lzma.decompress((Path(__file__).parent / "0.1.0/2048.weights.xz").read_bytes())
    )

    def value_of_up():
        return game2048.hint(board, player="ntuple", weights=path, plies=1).values["up"]

    assert value_of_up() == 10359.875
    training = game2048.train(path, games=2, threads=1)
    assert (training.network, training.seed, training.games, training.moves) == ("4x4", 1, 5, 842)
    assert value_of_up() == 10505.375
