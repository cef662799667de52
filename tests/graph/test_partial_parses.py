"""A PHP file is parsed without the methods that a question does not need. That must change no answer."""

import random
import re

import pytest

from weline_py.graph import readers
from weline_py.graph.files import GraphFiles
from weline_py.graph.readers import Readers
from weline_py.languages.outline import outline
from weline_py.languages.readers import open_reader
from weline_py.syntax.sites.terms import Inline


def filler(prefix):
    return "".join(f"    /** Filler. */\n    function {prefix}{n}($cart) {{ $cart = {n}; }}\n" for n in range(60))


SHOP = f"""<?php
namespace App;
use Money\\Price;
class Shop {{
    /** @var Cart */
    private $cart;
{filler("before")}
    // @return Door

    function undocumented() {{ return $this->cart; }}
    function next() {{ return new Till; }} // @return Door
    function last() {{ return $this->till; }}
    #[Route]
    function __construct(private Price $price) {{ $this->till = new Till; }}
    const LIMIT = self::OTHER;
    /** @return static */
    function fluent(Cart $cart) {{ return new class {{ function inner() {{ return $cart; }} }}; }}
{filler("after")}
}}
?>
<p><?= $cart->total() ?></p>
<?php use Money\\Tax;
"""


def readings(reader, start, end):
    declared = reader.declared(start)
    found = [reader.site(start, end), declared, reader.states_type(start)]
    if isinstance(declared, Inline):
        found += [reader.returned(declared), reader.returns_receiver(declared), reader.parameter(declared, 0)]
    return found


def knows(reader, data, name):
    return isinstance(reader.declared(data.index(name)), Inline)


@pytest.mark.parametrize(
    "data", [SHOP.encode(), b"\xef\xbb\xbf" + SHOP.replace("\n", "\r\n").encode()], ids=["lf", "crlf"]
)
def test_each_word_reads_as_in_the_whole_file(data):
    whole = open_reader("Shop.php", data)
    known = outline("Shop.php", data)
    for word in re.finditer(rb"[A-Za-z_]\w*", data):
        partial = Readers(lambda *_: known).around("Shop.php", data, [word.start()])
        assert readings(partial, *word.span()) == readings(whole, *word.span()), word
        assert not (knows(partial, data, b"before7(") and knows(partial, data, b"after7("))


def random_class(rng):
    """Comments stand above a member, apart from it, or behind it, and each names another type."""
    members = []
    for number in range(rng.randint(3, 12)):
        comment = f"@return Door{number} @var Door{number} @param Door{number} $cart"
        before = rng.choice(["", "", f"/** {comment} */\n", f"/** {comment} */\n\n", f"// {comment}\n\n", "#[Route]\n"])
        behind = rng.choice(["\n", "\n\n", " ", f" // {comment}\n", f" /* {comment} */\n"])
        method = f"function m{number}($cart) {{ $this->till = $cart; return new Till{number}; }}"
        members.append(before + rng.choice([method, method, method, method, f"public $p{number};"]) + behind)
    return ("<?php\nclass Shop {\n" + "".join(members) + "}\n").encode()


def test_a_partial_tree_that_is_used_again_reads_as_the_whole_file(monkeypatch):
    monkeypatch.setattr(readers, "_FEWEST_BYTES", 0)
    monkeypatch.setattr(readers, "_MOST_SHARE", 100)
    rng = random.Random(0)
    for _ in range(300):
        data = random_class(rng)
        whole = open_reader("Shop.php", data)
        recent = Readers(outline)
        words = list(re.finditer(rb"\b[mp]\d+|cart(?=\))", data))
        for word in rng.sample(words, len(words)):
            partial = recent.around("Shop.php", data, [word.start()])
            assert readings(partial, *word.span()) == readings(whole, *word.span()), (word, data.decode())


def test_a_file_with_a_span_in_doubt_is_parsed_whole():
    conflict = "<<<<<<< ours\n$a = 1;\n=======\n$a = 2;\n>>>>>>> theirs\n"
    data = SHOP.replace("before3($cart) {", "before3($cart) {\n" + conflict).encode()
    assert knows(Readers(outline).around("Shop.php", data, [data.index(b"fluent")]), data, b"after7(")


def test_a_later_question_gets_the_methods_that_were_skipped():
    data = SHOP.encode()
    recent = Readers(outline)
    assert not knows(recent.around("Shop.php", data, [data.index(b"fluent")]), data, b"after7(")
    second = recent.around("Shop.php", data, [data.index(b"after7(")])
    assert [knows(second, data, name) for name in (b"fluent", b"after7(", b"before7(")] == [True, True, False]
    assert knows(recent.whole("Shop.php", data), data, b"before7(")


def test_many_questions_end_in_one_whole_parse():
    data = SHOP.encode()
    recent = Readers(outline)
    made = [recent.around("Shop.php", data, [data.index(b"before%d(" % number)]) for number in range(60)]
    assert made[20:] == [made[-1]] * 40
    assert knows(made[-1], data, b"after7(")


@pytest.mark.parametrize(
    "data",
    [
        SHOP.replace("const LIMIT =", "const LIMIT = =").encode(),
        SHOP.replace("class Shop {\n", "class Shop {\r").encode(),
    ],
    ids=["syntax error", "lone CR"],
)
def test_an_odd_file_is_parsed_whole(data):
    assert knows(Readers(outline).around("Shop.php", data, [data.index(b"fluent")]), data, b"after7(")


@pytest.mark.parametrize("name", ["Shop", "Inner"])
def test_a_class_assigns_the_same_as_in_the_whole_file(code, name):
    inner = "/** Boots. */ function boot() { function make() { class Inner {} } }"
    text = SHOP.replace("const LIMIT", f"{inner}\n/** Limits. */ const LIMIT")
    code.write({"Shop.php": text})
    (owner,) = code.index.definitions(name)
    data = code.repo.read("Shop.php") + b"\n"  # The tree of the indexed bytes is still at hand.
    files = GraphFiles(code.index, Readers(outline), {})
    partial = files.reader_at("Shop.php", files.offsets_for_field(owner, "till"), data)
    assert not knows(partial, data, b"after7(")
    offset = owner.symbol.name_byte
    assert partial.assigned(offset, "till") == open_reader("Shop.php", data).assigned(offset, "till")


def test_types_are_followed_through_methods_that_do_not_have_the_name(code, monkeypatch):
    monkeypatch.setattr(readers, "_MOST_SHARE", 100)
    code.check(
        {
            "Till.php": "<?php\nclass Till { function ★close() {} }\nclass Door { function close() {} }\n",
            "Shop.php": f"""<?php
class Shop {{
    /** Opens. */
    function open() {{ $this->till = new Till; }}
{filler("before")}
    /** @return Door */
    function door() {{}}
{filler("between")}
    /** Leaves. */
    function leave() {{
        $this->till->✓close();
        $this->door()->close();
    }}
{filler("after")}
}}
""",
        }
    )
