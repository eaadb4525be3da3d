from unriddle.game2048 import Board
from unriddle.game2048.console.tiles import tiles


def test_tiles_have_their_own_colours_and_long_numbers_fit():
    text = tiles(Board([[2, 4, 0], [0] * 3, [131072, 2**20, 0]]), 24, 6)
    assert text.plain.replace("▀", "").split() == ["2", "4", "131072", "2^20"]
    assert len({str(span.style) for span in text.spans if "bold" in str(span.style)}) == 4
