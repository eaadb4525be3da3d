from tests.game2048.support import as_lists
from unriddle import game2048


def test_games_do_not_depend_on_threads_or_on_each_other():
    five = as_lists(game2048.auto(5, seed=1, branches=5, threads=1))
    assert as_lists(game2048.auto(5, seed=1, branches=5, threads=3)) == five
    assert as_lists(game2048.auto(2, seed=1, branches=5)) == [column[:2] for column in five]
