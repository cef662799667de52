"""Definitions that a macro, an annotation or a directive hides from the grammar."""

import pytest

from weline_py.languages.checks import check_syntax
from weline_py.languages.outline import outline
from weline_py.retrieval.outlines import outline_text

TWO_OPENINGS = (
    "int f(int a) {\n#if A\n  while (a) {\n#elif B\n  if (a) {\n#else\n  {\n#endif\n    a--;\n  }\n}\nint g;\n"
)


def spans(path, code):
    """Of the symbols that have a digest."""
    symbols = outline(path, code.encode()).symbols
    return [f"{symbol.qualified_name} {symbol.start_line}-{symbol.end_line}" for symbol in symbols if not symbol.doubt]


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        ("a.c", TWO_OPENINGS, ["f 1-11", "g 12-12"]),
        (
            "a.cc",
            "class A {\n  A(int n) :\n#if B\n    b(n),\n#endif\n    c(n) {}\n};\nint g;\n",
            ["A 1-7", "A.A 2-6", "g 8-8"],
        ),
        (
            "a.cc",
            "TEST_F(Till, Opens) {\n  f();\n}\nTYPED_TEST(Till, Shuts) {}\n",
            ["Till.Opens 1-3", "Till.Shuts 4-4"],
        ),
        ("a.c", "TEST(Till, Opens) {\n  f();\n}\n", ["Till.Opens 1-3"]),
        ("a.c", "START_TEST(opens)\n{\n}\nEND_TEST\nPHP_FUNCTION(shut)\n{\n}\n", ["opens 1-3", "shut 5-7"]),
        (
            "a.cc",
            'BOOST_AUTO_TEST_CASE(opens) {}\nTEST_CASE("it shuts", "[till]") {\n}\n',
            ["opens 1-1", "it shuts 2-3"],
        ),
        (
            "a.cc",
            "class A {\n  int f() const\n      HOLDS(a) PURE;\n  ~A() FREES() {}\n  int n GUARDED_BY(a);\n};\n",
            ["A 1-6", "A.f 2-3", "A.~A 4-4", "A.n 5-5"],
        ),
        ("a.cu", "__global__ void add(int* a) {}\nvoid run() { add<<<1, 2>>>(x); }\n", ["add 1-1", "run 2-2"]),
        ("a.ino", "void loop() {}\n", ["loop 1-1"]),
        ("a.kt", "@A\n@B\ninternal fun f() {\n    g()\n}\n\n@A\nprivate fun h() {\n}\n", ["f 1-5", "h 7-9"]),
        ("a.kt", "@OptIn(A::class)\nfun f() {\n    g()\n}\n\n@B\nfun h() {\n}\n", ["f 1-4", "h 6-8"]),
        (
            "a.rb",
            "class A\n  has_many :bs\n  scope :old, -> {\n    where(x)\n  }\n  define_method(:c) { 1 }\nend\n",
            ["A 1-7", "A.bs 2-2", "A.old 3-5", "A.c 6-6"],
        ),
        ("a.rb", "module A\n  included do\n    scope :old, -> { all }\n  end\nend\n", ["A 1-5", "A.old 3-3"]),
        ("routes.rb", "routes.draw do\n  scope :admin do\n  end\nend\n", []),
    ],
)
def test_a_hidden_definition_is_found_whole(path, code, expected):
    assert spans(path, code) == expected


def test_a_function_with_a_head_in_each_branch_has_no_digest():
    code = "#ifdef A\nint f(int a) {\n#else\nint f(void) {\n#endif\n  return 1;\n}\nint g;\n"
    assert [symbol.name for symbol in outline("a.c", code.encode()).symbols] == ["f", "g"]
    assert spans("a.c", code) == ["g 8-8"]


def test_a_brace_dropped_from_a_later_branch_is_still_a_fault():
    assert check_syntax("a.c", TWO_OPENINGS.encode(), TWO_OPENINGS.replace("#else\n  {", "#else\n").encode()).faults


def test_a_macro_after_a_condition_or_a_cast_is_still_a_reference():
    found = outline("a.c", b"int f(int a) {\n  if (a) FAIL(a);\n  return (int) LIMIT;\n}\n")
    assert {name for name, _, _ in found.references} == {"FAIL", "LIMIT"}


def test_the_map_of_a_file_shows_a_local_class_above_its_methods(project):
    project.write({"a.ts": "function make() {\n  function help() {}\n  class Till {\n    open() {}\n  }\n}\n"})
    project.index.refresh()
    shown = outline_text(project.index, ["a.ts"], (), 1000).splitlines()[1:]
    assert shown == ["1-6 function make()", " 2-2 function help()", " 3-5 class Till", "  4-4 open()"]
