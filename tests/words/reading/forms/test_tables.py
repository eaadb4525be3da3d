"""Tables: a header with `word` decides, and any other choice among columns is said."""

import pytest

from tests.words.support import THREE, read, saved_as
from unriddle import InputError

SURE = {
    "ragged": "word,note\nfjord,deep inlet\nnymph\nwaltz,dance,extra,cells\n",
    "ragged, with an unknown title": "Word;Bemerkung\nfjord\nnymph;eine Larve\nwaltz\n",
    "ragged, in a later column": "id\tWORD\tnote\n1\tfjord\n2\tnymph\tlarva\tyoung\n3\twaltz\n4\n",
    "no notes at all": "word,note\nfjord\nnymph\nwaltz\n",
    "word beats the like": "lemma,word,pos\nbay,fjord,noun\nlarva,nymph,noun\ndance,waltz,verb\n",
    "like word": "Term,Explanation\nfjord,a long inlet\nnymph,a larva\nwaltz,a dance\n",
    "cell of lines": 'word,note\nfjord,"a long\ninlet\n\nof the sea"\nnymph,x\nwaltz,"a\ndance"\n',
    "lines, with tabs": 'word\tnote\nfjord\t"a ""big""\nbay\tof\n#1"\nnymph\tx\nwaltz\ty\n',
    "lines in a bar cell": 'note|word\n"a long\ninlet\nsea"|fjord\nx|nymph\ny|waltz\n',
    "lines in a title": 'word;"how\noften"\nfjord;1\nnymph;2\nwaltz;3\n',
    "lines, no header": 'fjord\t"a long\ninlet\nof the sea"\nnymph\ta larva\nwaltz\ta dance\n',
    "quotes as entries": 'fjord\t9\n"\t8\nnymph\t7\n"\t6\nwaltz\t5\n',
    "quotations": 'word\tnote\nfjord\t"deep" water\nnymph\t"a larva\nwaltz\tsay "dance" now\n',
    "numbered by #": "#,word,pos\n1,fjord,noun\n2,nymph,noun\n3,waltz,verb\n",
    "comments": "# words, by me\nword,note\nfjord,x\n#chunk,y\nnymph\nwaltz\n",
    "titles above": "My words, sorted\nExported,2024\n\nword,note\nfjord,x\nnymph\nwaltz\n",
    "a title like a header": "Word frequency\nfjord,9\nnymph,8\nwaltz,7\n",
    "spaces": "word definition\nfjord a long inlet\nnymph a larva\nwaltz a dance\n",
    "markdown": "| Word | Meaning |\n|:--|--|\n| fjord | inlet |\n| nymph | |\n| waltz | dance |\n",
    "other titles": "pos,name\nnoun,fjord\nnoun,nymph\nverb,waltz\n",
    "counts": "1,fjord,9\n2,nymph,8\n3,waltz,7\n",
    "from R": '"word" "pos"\n"1" "fjord" "noun"\n"2" "nymph" "noun"\n"3" "waltz" "verb"\n',
    "from R, with tabs": '"pos"\t"word"\n"1"\t"n"\t"fjord"\n"2"\t"n"\t"nymph"\n"3"\t"v"\t"waltz"',
    "printed by pandas": "    word   pos\n0  fjord  noun\n1  nymph  noun\n2  waltz  verb\n",
    "a cell more in each row": "rank,word\n1,fjord,noun\n2,nymph,noun\n3,waltz,verb\n",
    "a header as a comment": "#pos\tword\nnoun\tfjord\nnoun\tnymph\nverb\twaltz\n",
    "two files joined": "word,n\nfjord,1\nnymph,2\nword,n\nwaltz,3\n",
    "decimal commas": "fjord\t0,5\nnymph\t0,25\nwaltz\t1,5\n",
}

GUESSED = {
    "a vector from R": '"","x"\n"1","fjord"\n"2","nymph"\n"3","waltz"\n',
    "a header that could be words": "french,word\ngolfe,fjord\nnymphe,nymph\nvalse,waltz\n",
    "several columns of words": "fjord,noun,9\nnymph,noun,8\nwaltz,verb,7\n",
    "clues first": "the arm of a sea\tfjord\na young insect\tnymph\na kind of dance\twaltz\n",
    "ragged, with no header": "fjord,deep inlet\nnymph\nwaltz\n",
    "unknown titles": "thing,often\nfjord,9\nnymph,8\nwaltz,7\n",
}


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
@pytest.mark.parametrize("form", SURE)
def test_a_table_that_is_sure_is_read_in_silence(form, name, tmp_path):
    assert read(saved_as(name, SURE[form], tmp_path)) == (THREE, "")


@pytest.mark.parametrize("form", GUESSED)
def test_a_guess_is_said_and_names_the_option(form):
    found, warning = read(GUESSED[form])
    assert found == THREE
    assert warning.count("column") == 2
    assert "\n" not in warning


def test_a_grid_of_words_in_a_csv_file_is_read_whole_but_not_in_silence(tmp_path):
    found, warning = read(saved_as("list.csv", "fjord,golfe\nwaltz,valse\n", tmp_path))
    assert found == ["fjord", "golfe", "valse", "waltz"]
    assert "column" in warning


def test_a_lone_header_may_stand_under_a_title(tmp_path):
    path = saved_as("list.csv", "My list\n\nWord\nfjord\nnymph\nwaltz\nice cream\n", tmp_path)
    assert read(path) == (THREE, "")


@pytest.mark.parametrize(
    "text",
    [
        "about, words, fjord\nnymph, waltz, score\n",
        "which words count\nthere other index\n",
        "fjord, words, count, nymph, waltz",
    ],
)
def test_titles_among_plain_words_are_words(text):
    assert read(text) == (sorted(text.replace(",", " ").split()), "")


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|", " "])
def test_column_chooses_by_title_or_by_number(delimiter):
    rows = "golfe,fjord\nnymphe,nymph\nvalse,waltz\n".replace(",", delimiter)
    titled = f"word{delimiter}English\n{rows}"
    assert read(titled, column="english") == read(rows, column=2) == (THREE, "")
    assert read(titled, column="2", header=True) == (THREE, "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"column": "name"}, "'word', 'note', not 'name'"),
        ({"column": 9}, "column must be from 1 to 4"),
        ({"column": 0}, "at least 1"),
        ({"column": "word", "input_format": "words"}, "column must name"),
    ],
)
def test_a_wrong_column_gets_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        read(SURE["ragged"], **options)


def test_a_last_row_that_may_be_a_footer_is_said():
    found, warning = read("word,count\nfjord,1\nwaltz,2\nTotal,3\n")
    assert found == ["fjord", "total", "waltz"]
    assert "footer" in warning


def test_a_comment_that_could_be_a_row_is_said():
    found, warning = read("colour,word\nred,fjord\n#ff0000,chunk\nred,nymph\ntan,waltz\n")
    assert (found, "'#ff0000', are skipped" in warning) == (THREE, True)


def test_a_code_fence_in_a_cell_is_a_cell(tmp_path):
    text = 'word,note\nfjord,"say\n```\nother\n```\n"\nnymph,x\nwaltz,y\n'
    assert read(saved_as("list.csv", text, tmp_path)) == (THREE, "")
