"""Each fixture has its expected outline beside it. After a change, rewrite that with `describe` and read the diff."""

from codecs import BOM_UTF8

import pytest

from tests.syntax.golden import FIXTURES, SOURCES, describe
from tests.syntax.invariants import assert_spans_nest
from weline_py.syntax.languages import CODE_LANGUAGES, language_of
from weline_py.syntax.outline import outline


def test_every_language_has_a_fixture():
    assert {language_of(name) for name in SOURCES} == CODE_LANGUAGES | {"markdown", "rst"}


@pytest.mark.parametrize("name", SOURCES)
def test_a_fixture_has_its_expected_outline(name):
    data = (FIXTURES / name).read_bytes()
    assert describe(name, data) == (FIXTURES / f"{name}.outline").read_text("utf-8")
    assert_spans_nest(outline(name, data), data)


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize(("mark", "ending"), [(BOM_UTF8, b"\n"), (b"", b"\r\n"), (BOM_UTF8, b"\r\n")])
def test_bom_and_crlf_change_nothing(name, mark, ending):
    clean = (FIXTURES / name).read_bytes()
    saved = mark + clean.replace(b"\n", ending)
    assert describe(name, saved) == describe(name, clean)
    assert _texts(name, saved) == [text.replace(b"\n", ending) for text in _texts(name, clean)]


def _texts(name, data):
    return [data[symbol.start_byte : symbol.end_byte] for symbol in outline(name, data).symbols]


@pytest.mark.parametrize(
    ("path", "source", "names"),
    [
        ("a.hpp", "class LIB_API Cart : public Base {\n  Q_OBJECT\n  void add();\n};", ["Cart", "Cart.add"]),
        ("a.hpp", "QT_BEGIN_NAMESPACE\nclass Cart { int size; };\nQT_END_NAMESPACE\n", ["Cart", "Cart.size"]),
        ("a.hpp", "LIB_EXPORT shop::Cart* build(int size);", ["build"]),
        ("a.cpp", "namespace a { int f(); }\nnamespace b { int f(); }", ["a.f", "b.f"]),
        ("a.c", "typedef struct Cart { int size; } Cart;", ["Cart", "Cart.size"]),
        ("a.c", "struct a {\n  A_FIELDS\n  int size;\n  MORE_FIELDS\n};\nstruct b {};", ["a", "a.size", "b"]),
        ("a.kt", "class A {\n  val n\n    @B(1)\n    get() = 1\n  fun add() {}\n}\n", ["A", "A.n", "A.add"]),
        ("a.cs", "class A {\n#if X\n int New;\n#else\n int Old;\n#endif\n}", ["A", "A.New", "A.Old"]),
        ("a.cs", "#if X\nclass A : B {\n#else\nclass A {\n#endif\n int Size;\n}", ["A", "A.Size"]),
        ("a.kt", "class A\ninternal constructor(val id: Int) {\n  fun add() {}\n}\n", ["A", "A.id", "A.add"]),
        ("a.kt", "fun `adds an item`() {}\n", ["adds an item"]),
        ("a.swift", "struct A { static let `default` = 1 }", ["A", "A.default"]),
        ("a.rs", "impl Priced for [u8] { fn price() {} }", ["[u8]", "[u8].price"]),
        ("a.go", "package a\ntype (\n\tA = int\n\tB int\n)\n", ["A", "B"]),
        ("a.py", "def größe(): pass\n", ["größe"]),
        ("a.txt", "def plain(): pass\n", []),
    ],
)
def test_awkward_declarations_are_found(path, source, names):
    assert [symbol.qualified_name for symbol in outline(path, source.encode()).symbols] == names


def test_a_file_that_is_not_utf8_keeps_its_symbols():
    data = "# Größe\ndef size(): pass\n".encode("latin-1")
    (symbol,) = outline("a.py", data).symbols
    assert (symbol.name, symbol.start_byte, symbol.name_byte) == ("size", 0, data.index(b"size"))
