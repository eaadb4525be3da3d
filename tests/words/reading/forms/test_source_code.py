"""Lists in programs: only the list's string literals are words."""

import pytest

from tests.words.support import THREE, read, saved_as
from unriddle import InputError, LimitExceeded
from unriddle.words.reading.forms import source_code

SCRIPTS = {
    "pushed": "const pool = ['fjord'];\npool.push('nymph', 'waltz');",
    "comments": "/* 'vibex' */ const x = [\n 'fjord', // 'gucks',\n"
    " 'nymph', /* 'chunk', */ 'waltz',\n]",
    "exported later": 'const pool = ["fjord", "nymph", "waltz"];\n\nexport default pool;\n',
    "imports": "'use strict';\nimport { pick } from 'utils';\nconst fs = require('fs');\n"
    "export const pool = ['fjord', 'nymph', `waltz`];\nconsole.log('hello', pool['length']);\n",
    "typescript": "type Level = 'easy' | 'tough';\ninterface Entry { word: string }\n"
    "export const LIST: ReadonlyArray<string> = ['fjord', 'nymph', 'waltz'] as const;\n",
    "set": "let s = new Set<string>(['fjord', 'nymph', 'waltz'])",
    "frozen": "module.exports = Object.freeze(['fjord', 'nymph', 'waltz']);",
    "constructor": "var a = new Array('fjord', 'nymph', 'waltz');",
    "default": "export default [\n  'fjord',\n  'nymph',\n  'waltz'\n]",
    "names": "const a = ['fjord', other, ...extra, 'nymph', null, 'waltz'];",
    "split": 'const a = "fjord,nymph,waltz".split(",");',
    "joined and split": "const a = ('fjord nym' +\n 'ph waltz').split(/\\s+/);",
    "template": "const a = `\nfjord\nnymph\nwaltz\n`.trim().split('\\n');",
    "split later": "const raw = 'fjord nymph waltz';\nexport const a = raw.split(' ');",
    "records": "const a = [{word: 'fjord', rank: 1}, {word: 'nymph'}, {word: 'waltz'}];",
    "object": "export default { name: 'basic', words: ['fjord', 'nymph', 'waltz'] };",
    "escapes": r"const a = ['fj\u006frd', 'nym\x70h', 'walt\u{7a}', 'it\'s'];",
    "in a function": "function list() {\n  const word = 'crane';\n"
    "  return ['fjord', 'nymph', 'waltz'];\n}\nlist();",
    "with a function": "const a = ['fjord', 'nymph', 'waltz'];\n"
    "export const pick = () => { if (a.length) { return a[0]; } throw new Error('empty list'); };",
    "json with comments": '// words\n{\n "words": ["fjord", /* "gucks", */ "nymph", "waltz",],\n}',
}

PYTHON = {
    "a test beside it": "pool = ['fjord', 'nymph', 'waltz']\nif x in ('yes', 'no'):\n    pass",
    "a test inside it": "pool = [w for w in ['fjord', 'nymph', 'waltz'] if w not in ('a', 'b')]",
    "appended": "pool = ['fjord', 'nymph']\npool.append('waltz')\npool.count('other')",
    "extended": "pool = ['fjord']\npool.extend(['nymph', 'waltz'])",
    "tuple": "FIVE = ('fjord', 'nymph', 'waltz')",
    "bare tuple": "FIVE = 'fjord', 'nymph', 'waltz'",
    "set": "FIVE: set[str] = {'fjord', 'nymph', 'waltz'}",
    "frozenset": "FIVE = frozenset(\n  {u'fjord', 'nymph', r'waltz'}\n)",
    "module": '#!/usr/bin/env python\n"""Words about things."""\nimport random\n'
    "from typing import Final\n__all__ = ['POOL']\n"
    "POOL: Final = [\n  'fjord',  # 'gucks'\n  # 'vibex',\n  'nymph', 'waltz',\n]\n"
    "if __name__ == '__main__':\n    print('hello', random.choice(POOL))\n",
    "split": 'pool = "fjord nymph waltz".split()',
    "long split": 'pool = """\nfjord nymph\nwaltz\n""".strip().split()',
    "splitlines": "pool = '''fjord\nnymph\nice cream\nwaltz'''.splitlines()",
    "adjacent and split": 'pool = set(("fjord nymph "\n  "waltz").split(" "))',
    "comprehension": "pool = [w.lower() for w in 'FJORD NYMPH WALTZ'.split()]",
    "added": "pool = ['fjord'] + ['nymph']\npool += ['waltz']",
    "dict": "freq = {'fjord': 3, 'nymph': 2, 'waltz': 1}",
    "pairs": "pool = [('fjord', 3), ('nymph', 2), ('waltz', 1)]",
    "a missing comma": "pool = ['fjord'\n  'nymph', 'waltz']",
    "printed": "['fjord', 'nymph', 'waltz']",
    "printed tuple": "('fjord', 'nymph', 'waltz')",
    "printed counter": "Counter({'fjord': 3, 'nymph': 2, 'waltz': 1})",
    "numpy": "['fjord' 'nymph'\n 'waltz']",
    "numpy's repr": "array(['fjord', 'nymph', 'waltz'], dtype='<U5')",
}


@pytest.mark.parametrize("form", SCRIPTS)
@pytest.mark.parametrize("name", ["list.js", "list.ts", "list.txt"])
def test_javascript_and_typescript(form, name, tmp_path):
    assert read(saved_as(name, SCRIPTS[form], tmp_path)) == (THREE, "")


@pytest.mark.parametrize("form", PYTHON)
@pytest.mark.parametrize("name", ["list.py", "list.txt"])
def test_python(form, name, tmp_path):
    assert read(saved_as(name, PYTHON[form], tmp_path)) == (THREE, "")


@pytest.mark.parametrize(
    ("code", "left_out"),
    [
        ("VOWELS = ['a', 'e']\nWORDS = ['fjord', 'nymph', 'waltz']", "'VOWELS'"),
        ("a = [{word: 'fjord', hint: 'inlet'}, {word: 'nymph'}, {word: 'waltz'}]", "'hint'"),
        ("raw = 'fjord nymph waltz'\nVOWELS = ['a', 'e']\nwords = raw.split()", "'VOWELS'"),
        ("rows = [('fjord', 'nymph'), ('waltz', '12')]", "rows"),
        ("pool = ['fjord', 'nymph', 'waltz']\nfor x in ('yes', 'no'):\n    pass", "'unnamed'"),
        ("pool = ['fjord']\npool = ['nymph', 'waltz']", "several lists"),
        ("const w = ['fjord', 'nymph'].filter(x => !['waltz'].includes(x))", "several lists"),
    ],
)
def test_a_list_that_is_left_out_is_named(code, left_out):
    found, warning = read(code)
    assert found == THREE
    assert left_out in warning


def test_a_choice_among_lists_asks_for_column():
    code = 'var La=["fjord"],Ta=["nymph","waltz"],Ia=["green"];'
    with pytest.raises(InputError, match=r"'La', 'Ta', 'Ia'.*column"):
        read(code)
    assert read(code, column="La,Ta") == (THREE, "")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("pool = [\n  'fjord',\n  'waltz')", r"line 3, column 10: this \) closes nothing"),
        ("a = [{name: 'fjord', tags: ['noun']}]", "several lists: 'name', 'tags'"),
        ("const pool = ['fjord', 'nymph',", r"line 1, column 14: this \[ is never closed"),
        ("const pool = require('./words.json');", "no list of strings"),
    ],
)
def test_wrong_code_gets_its_cause(code, message):
    with pytest.raises(InputError, match=message):
        read(code)


def test_only_code_that_needs_a_lexer_has_a_smaller_limit(monkeypatch):
    monkeypatch.setattr(source_code, "SIZE_LIMIT", 20)
    assert read('const pool = ["fjord", "nymph", "waltz"];')[0] == THREE
    assert read("pool = [\n  'fjord', 'nymph',\n  'waltz',\n]\n")[0] == THREE
    with pytest.raises(LimitExceeded, match="JSON"):
        read(PYTHON["tuple"])


@pytest.mark.parametrize("name", ["list.js", "list.ts", "list.py", "list.txt"])
@pytest.mark.parametrize("text", ['"fjord",\n"nymph",\n"waltz",\n', "'fjord', 'nymph', 'waltz'"])
def test_items_with_no_brackets_around_them(name, text, tmp_path):
    assert read(saved_as(name, text, tmp_path)) == (THREE, "")


def test_deep_brackets_are_each_looked_at_once():
    assert (
        read(f"x = {'[1, ' * 100}{']' * 100}\n{PYTHON['tuple']}", input_format="code")[0] == THREE
    )


def test_code_in_the_cell_of_a_table_is_a_cell(tmp_path):
    text = "word\tnote\nfjord\tas in 'a b'.split()\nnymph\nwaltz\n"
    assert read(saved_as("list.tsv", text, tmp_path)) == (THREE, "")
