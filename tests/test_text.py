import codecs
import gzip
import io
import pickle
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unriddle import InputError, InputWarning, LimitExceeded, UnriddleError
from unriddle._text import encoding_of, printable, read_lines, suggesting_path

CLEAN = "L.L\n  #é#\nend"

FORMS = {
    "text": CLEAN,
    "text with a mark": "\ufeff" + CLEAN,
    "utf-8": CLEAN.encode(),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "utf-16 unmarked": CLEAN.encode("utf-16-le"),
    "utf-16 big-endian unmarked": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "utf-32 unmarked": CLEAN.encode("utf-32-le"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "crlf twice over": CLEAN.replace("\n", "\r\r\n"),
    "trailing spaces": CLEAN.replace("\n", " \t\xa0\n"),
    "dos end of file": CLEAN + "\x1a",
    "gzip": gzip.compress(CLEAN.encode("utf-16")),
}


def read_text(source, *limit, **options):
    return "\n".join(read_lines(source, *limit, **options))


@pytest.mark.parametrize("form", FORMS)
def test_ordinary_forms_give_the_clean_text(form, tmp_path):
    source = FORMS[form]
    assert read_text(source) == CLEAN
    if isinstance(source, bytes):
        (tmp_path / "file").write_bytes(source)
        assert read_text(tmp_path / "file") == read_text(io.BytesIO(source)) == CLEAN
    else:
        assert read_text(io.StringIO(source, newline="")) == CLEAN


@pytest.mark.parametrize("text", [CLEAN, "café", "é", "\x1b[1mété\x1b[0m", "x" * 300_000 + "é."])
def test_windows_1252_is_read_with_a_warning(text):
    with pytest.warns(InputWarning, match="not UTF-8.*read as Windows-1252.*encoding="):
        assert read_text(text.encode("cp1252")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "text", ["L", "L.L", "L.L\x1b[0m\nLLL\nLLL", "привет\nмирок", "一二三\n四五"]
)
def test_unicode_is_read_in_silence_however_short(text, encoding):
    with warnings.catch_warnings(action="error"):
        assert read_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["cp1251", "KOI8-R", "utf-16", "UTF8", "utf-8-sig"])
def test_a_named_encoding_decides(encoding):
    with warnings.catch_warnings(action="error"):
        assert read_text("привет".encode(encoding), encoding=encoding) == "привет"


@pytest.mark.parametrize(
    ("encoding", "message"),
    [
        ("utf-8", "line 2, column 3: the byte 0xff is not utf-8"),
        ("klingon", "must name an encoding"),
        ("base64", "must name an encoding"),
        (8, "must name an encoding"),
    ],
)
def test_a_wrong_encoding_is_refused(encoding, message):
    with pytest.raises(InputError, match=message):
        read_text("éé\nab".encode() + b"\xff", encoding=encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32"])
def test_a_streams_encoding_shows_in_a_start_that_ends_within_a_letter(encoding):
    assert encoding_of(("L.L é" * 20).encode(encoding)[:-1]) == encoding


def test_clean_files_do_not_load_chardet(python):
    script = "import sys, unriddle._text as t; t.decode('é'.encode()); print(*sys.modules)"
    modules = python("-c", script).out.split()
    assert "unriddle._text" in modules and "chardet" not in modules


def test_a_table_can_keep_its_last_empty_cells():
    assert read_lines("2\t\t \n4 ", keep_tabs=True) == ["2\t\t", "4"]


def test_a_fence_that_leaves_most_of_a_file_out_is_mentioned():
    with pytest.warns(InputWarning, match="not the 3 lines around it"):
        assert read_lines("a\nb\nc\n```\nd\n```") == ["", "", "", "", "d", ""]


def test_a_fence_and_its_prose_turn_blank_and_line_numbers_stay():
    assert read_lines("Mine:\n```text\nL.L\n```\nThanks") == ["", "", "L.L", "", ""]
    assert read_lines("L.L\n```") == ["L.L", ""]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"a\r\n\x81", "line 2, column 1: the byte 0x81"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (bytes(100), "binary"),
        (gzip.compress(b"abc" * 100, mtime=0)[:-6], "gzip file is damaged"),
        (io.TextIOWrapper(io.BytesIO(b"caf\xe9 noir"), "utf-8"), "opened as utf-8"),
        (42, "not int"),
    ],
)
@pytest.mark.filterwarnings("ignore::unriddle.InputWarning")
def test_what_is_not_text_is_named(data, message):
    with pytest.raises(InputError, match=message):
        read_text(data)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent"):
        read_text(tmp_path / "absent")


def test_the_size_limit_holds_for_files_streams_and_gzip(tmp_path):
    class Endless:
        def read(self, size):
            return b"L" * size

    (tmp_path / "big").write_bytes(b"L" * 1001)
    assert len(read_text(tmp_path / "big", limit=1001)) == 1001
    for source in (tmp_path / "big", Endless(), gzip.compress(b"L" * 1001)):
        with pytest.raises(LimitExceeded):
            read_text(source, limit=1000)


@given(st.sampled_from([b"", b"\x1f\x8b", codecs.BOM_UTF8, codecs.BOM_UTF16]), st.binary())
def test_any_bytes_give_lines_or_one_of_our_errors(mark, data):
    with warnings.catch_warnings(action="ignore"):
        try:
            text = read_text(mark + data)
        except UnriddleError:
            return
    assert "\r" not in text and "\0" not in text


@pytest.mark.parametrize(
    ("source", "suggests"), [("day11.txt", True), ("L.L", False), ("a\nb.c", False)]
)
def test_a_file_name_given_as_text_suggests_path(source, suggests):
    with pytest.raises(InputError) as caught, suggesting_path(source):
        raise InputError("stray letter", 1, 1)
    assert ("Path(" in str(caught.value)) == suggests


def test_terminal_escapes_are_spelled_out():
    assert printable("é\x1b[2J\x9b\n") == "é\\x1b[2J\\x9b\n"


def test_an_error_keeps_its_place_between_processes():
    assert str(pickle.loads(pickle.dumps(InputError("no", 2, 3)))) == "line 2, column 3: no"


def test_a_flood_of_lines_is_refused():
    with pytest.raises(LimitExceeded, match="limit of 10,000,000 lines"):
        read_lines("\u2028" * 10_000_001)
