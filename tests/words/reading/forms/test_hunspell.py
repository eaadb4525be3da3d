"""A .dic file takes its encoding from the .aff beside it."""

import pytest

from tests.words.support import read, saved_as
from unriddle import InputError


@pytest.mark.parametrize(
    ("aff", "encoding", "word"),
    [
        ("SET ISO8859-2\n", "iso8859-2", "śnieg"),
        ("# SET UTF-8\r\nLANG ru_RU\r\nSET\tKOI8-R\r\nTRY abc\r\n", "koi8-r", "снег"),
        ("SET microsoft-cp1251\n", "cp1251", "снег"),
        ("SET TIS620-2533\n", "tis620", "กขค"),
        ("\ufeffSET UTF-8\n", "utf-8", "śnieg"),
        ("TRY abc\n", "utf-8", "śnieg"),
    ],
)
def test_the_aff_file_names_the_encoding(aff, encoding, word, tmp_path):
    saved_as("pl.aff", aff, tmp_path)
    assert read(saved_as("pl.dic", f"1\n{word}/A\n".encode(encoding), tmp_path)) == ([word], "")


def test_the_option_overrules_the_aff_file(tmp_path):
    saved_as("pl.aff", "SET ISCII-DEVANAGARI\n", tmp_path)
    path = saved_as("pl.dic", "1\nśnieg/A\n".encode("cp1250"), tmp_path)
    assert read(path, encoding="cp1250") == (["śnieg"], "")
    with pytest.raises(InputError, match=r"ISCII-DEVANAGARI.*encoding"):
        read(path)
