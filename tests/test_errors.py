import copy
import pickle

import pytest

from unriddle import InputError, InputWarning, LimitExceeded, NoSolution, Progress, kings
from unriddle._errors import argument, flag_finder


def test_an_argument_is_worded_as_python_by_default():
    assert argument("max_seconds") == "max_seconds"
    assert (argument("memory", "2G"), argument("unfold", True)) == ("memory='2G'", "unfold=True")


def test_an_argument_is_worded_as_a_flag_where_the_command_has_one():
    token = flag_finder.set({"memory": "--memory", "unfold": "--unfold"}.get)
    try:
        worded = argument("memory", "2G"), argument("unfold", True), argument("other", 1)
    finally:
        flag_finder.reset(token)
    assert worded == ("--memory 2G", "--unfold", "other=1")


def test_the_same_mistake_names_the_flag_or_the_argument(cli):
    assert "--threads must be from 1" in cli("kings", 3, "-t", 0).err
    with pytest.raises(InputError, match=r"^threads must be from 1"):
        kings.count(3, threads=0)
    assert "a larger --memory" in cli("kings", 40).err
    with pytest.raises(LimitExceeded, match="a larger memory"):
        kings.count(40)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_errors_and_progress_survive_copying(clone):
    errors = InputError("no", 2, 3), InputWarning("so"), LimitExceeded("full"), NoSolution("none")
    for thing in (*errors, Progress("Counting", 1, None)):
        assert (type(clone(thing)), str(clone(thing))) == (type(thing), str(thing))
