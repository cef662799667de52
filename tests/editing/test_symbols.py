import pytest

from tests.editing.support import cause, insert

VIEW = """\
class Views:
    # Shows the cart.
    @login_required
    @cache(60)
    def cart(self):
        return 1

    def other(self):
        return 2
"""
CART = """\
<?php
namespace App;

class Cart
{
    /** Stores it. */
    #[Route('/save')]
    public function save()
    {
        return 1;
    }
}
"""
TOTAL = "/** Adds up. */\nexport function total() {\n  return 1\n}\n"


def replaced(project, path, code, handle, replacement):
    project.write({path: code})
    result = project.apply(project.symbol(path, handle, replacement))
    return project.text(path), result.text()


def test_a_decorator_that_a_replacement_leaves_out_stays_and_is_named(project):
    new, said = replaced(project, "v.py", VIEW, "Views.cart", "    # New.\n    def cart(self):\n        return 3\n")
    assert new == VIEW.replace("Shows the cart", "New").replace("return 1", "return 3")
    assert "v.py: kept of Views.cart: @login_required, @cache" in said


def test_decorators_that_are_given_replace_the_old_ones_and_the_dropped_are_named(project):
    new, said = replaced(project, "v.py", VIEW, "Views.cart", "    @cache(5)\n    def cart(self):\n        return 1")
    assert new == VIEW.replace("    @login_required\n", "").replace("60", "5")
    assert "kept of Views.cart: doc comment; dropped of Views.cart: @login_required" in said


@pytest.mark.parametrize(
    "head",
    ["function", "export function", "/** Adds up. */\nfunction", "/** Adds up. */\nexport function"],
)
def test_doc_comment_and_export_are_kept_and_never_doubled(project, head):
    assert replaced(project, "t.ts", TOTAL, "total", head + " total() {\n  return 2\n}")[0] == TOTAL.replace("1", "2")


@pytest.mark.parametrize("head", ["", "/** Stores it. */\n    ", "#[Route('/save')]\n    "])
def test_a_php_method_keeps_its_doc_comment_and_attribute_in_order(project, head):
    new, _ = replaced(
        project, "C.php", CART, "Cart::save", f"    {head}public function save()\n    {{\n        return 2;\n    }}"
    )
    assert new == CART.replace("1", "2")


def test_what_is_kept_goes_to_the_symbol_of_the_same_name(project):
    new, _ = replaced(project, "t.ts", TOTAL, "total", "function one() {}\n\nfunction total() {\n  return 1\n}")
    assert new == "function one() {}\n\n" + TOTAL


def test_an_export_that_the_replacement_makes_separately_is_not_doubled(project):
    new, _ = replaced(project, "t.ts", "export default function f() {}\n", "f", "const f = () => 1\nexport default f")
    assert new == "const f = () => 1\nexport default f\n"


def test_a_dropped_python_docstring_is_named(project):
    _, said = replaced(project, "a.py", 'def f():\n    """Why."""\n    return 1\n', "f", "def f():\n    return 2")
    assert "dropped of f: docstring" in said


@pytest.mark.parametrize("body", ["def cart(self):\n    return 3", "def cart(self):\n        return 3"])
def test_a_method_written_at_the_margin_stays_in_its_class(project, body):
    new, said = replaced(project, "v.py", VIEW, "Views.cart", body)
    assert new == VIEW.replace("return 1", "return 3")
    assert "indented" in said


def test_indenting_moves_a_docstring_but_not_a_string_value(project):
    given = 'def other(self):\n    """A\n    b."""\n    return """x\n  y\nz"""'
    new, _ = replaced(project, "v.py", VIEW, "Views.other", given)
    assert new.endswith('    def other(self):\n        """A\n        b."""\n        return """x\n  y\nz"""\n')


THREE = "import os\n\n\n# About a.\n@cache\ndef a():\n    pass\n\n\ndef b():\n    pass\n\n\ndef c():\n    pass\n"
MEMBERS = "class K:\n    def a(self): ...\n\n    def b(self): ...\n\n    def c(self): ...\n\n\nX = 1\nY = 2\n"


@pytest.mark.parametrize(
    ("code", "handles", "left"),
    [
        (THREE, "a", "import os\n\n\ndef b():\n    pass\n\n\ndef c():\n    pass\n"),
        (THREE, "a b", "import os\n\n\ndef c():\n    pass\n"),
        (THREE, "a c", "import os\n\n\ndef b():\n    pass\n"),
        (THREE.rstrip(), "a b c", "import os"),
        (MEMBERS, "K.a", MEMBERS.replace("    def a(self): ...\n\n", "")),
        (MEMBERS, "K.b", MEMBERS.replace("    def b(self): ...\n\n", "")),
        (MEMBERS, "K.c", MEMBERS.replace("\n    def c(self): ...\n", "")),
        (MEMBERS, "X", MEMBERS.replace("X = 1\n", "")),
        (MEMBERS, "K", "X = 1\nY = 2\n"),
    ],
)
def test_an_empty_replacement_deletes_cleanly(project, code, handles, left):
    project.write({"a.py": code})
    project.apply(*(project.symbol("a.py", handle, "") for handle in handles.split()))
    assert project.text("a.py") == left


def test_deleting_the_only_method_leaves_no_blank_line(project):
    assert replaced(project, "C.php", CART, "Cart::save", "")[0].endswith("class Cart\n{\n}\n")


def test_an_insertion_goes_above_doc_comment_and_decorators(project):
    project.write({"v.py": VIEW})
    project.apply(insert("before", "v.py", "cart", "    def first(self):\n        pass"))
    assert project.text("v.py") == VIEW.replace("    # Shows", "    def first(self):\n        pass\n\n    # Shows")


def test_an_inserted_decorator_stays_with_its_function(project):
    project.write({"v.py": VIEW})
    project.apply(insert("before", "v.py", "other", "@property\n"))
    assert project.text("v.py") == VIEW.replace("    def other", "    @property\n    def other")


def test_an_insertion_goes_below_the_closing_brace(project):
    project.write({"a.py": "X = {\n    1: 2,\n}  # note\n\nZ = 3"})
    project.apply(insert("after", "a.py", "X", "Y = 2"), insert("after", "a.py", "Z", "W = 4\n"))
    assert project.text("a.py") == "X = {\n    1: 2,\n}  # note\n\nY = 2\n\nZ = 3\nW = 4"


def test_insertions_at_one_place_keep_their_nesting_and_the_plans_order(project):
    project.write({"a.py": "class K:\n    def a(self):\n        pass\n"})
    project.apply(
        insert("after", "a.py", "K", "def top():\n    pass"),
        insert("after", "a.py", "K.a", "def b(self):\n    pass"),
        insert("after", "a.py", "K.a", "def c(self):\n    pass"),
    )
    methods = "\n".join(f"    def {name}(self):\n        pass\n" for name in "abc")
    assert project.text("a.py") == f"class K:\n{methods}\n\ndef top():\n    pass\n"


@pytest.mark.parametrize("side", ["before", "after"])
def test_a_symbol_can_be_replaced_and_given_a_neighbour_in_one_plan(project, side):
    project.write({"t.ts": TOTAL})
    project.apply(project.symbol("t.ts", "total", "function total() {}"), insert(side, "t.ts", "total", "let x = 1"))
    parts = ["let x = 1\n", "/** Adds up. */\nexport function total() {}\n"]
    assert project.text("t.ts") == "\n".join(parts if side == "before" else parts[::-1])


@pytest.mark.parametrize("side", ["before", "after"])
def test_a_symbol_inserted_beside_a_deleted_one_takes_its_place(project, side):
    project.write({"a.py": THREE})
    project.apply(project.symbol("a.py", "b", ""), insert(side, "a.py", "b", "def n():\n    pass"))
    assert project.text("a.py") == THREE.replace("def b", "def n")


def test_overloads_have_a_handle_each_and_a_digest_picks_among_them(project):
    code = "class A {\n  void f(int a) {}\n  void f(String a) {}\n}\n"
    project.write({"A.java": code})
    error = project.refused(insert("after", "A.java", "f", "  void g() {}"))
    assert cause(error) == "EDIT_SYMBOL_AMBIGUOUS"
    assert "A.f#1 (line 2), A.f#2 (line 3)" in error.message
    project.apply(project.symbol("A.java", "A.f#2", "  void f(long a) {}", target_ref="f"))
    assert project.text("A.java") == code.replace("String", "long")


def test_a_getter_and_its_setter_are_edited_apart(project):
    code = "class A:\n    @property\n    def x(self): ...\n\n    @x.setter\n    def x(self, v):\n        pass\n"
    new, _ = replaced(project, "a.py", code, "A.x#2", "    def x(self, v):\n        self.v = v")
    assert new == code.replace("pass", "self.v = v")


@pytest.mark.parametrize(
    "spelling", ["save", "Save", "Cart.Save", "Cart::save", "App\\Cart::save", "src.Cart.Cart.save"]
)
@pytest.mark.parametrize("path", ["src/Cart.php", None])
def test_each_spelling_finds_its_symbol_with_or_without_a_path(project, spelling, path):
    project.write({"src/Cart.php": CART})
    operation = project.symbol("src/Cart.php", "Cart::save", "    public function save() {}", target_ref=spelling)
    project.apply(operation | {"path": path})
    assert "public function save() {}" in project.text("src/Cart.php")


def test_without_a_path_a_digest_or_a_uid_picks_the_file(project):
    project.write({"a.py": "def f():\n    return 1\n", "b.py": "def f():\n    return 2\n"})
    assert "a.py, b.py" in project.refused(insert("after", None, "f", "X = 1")).message
    project.apply(project.symbol("b.py", "f", "def f():\n    return 3") | {"path": None})
    uid = project.region("a.py", "f").symbol_uid
    project.apply(
        project.symbol("a.py", "f", "def f():\n    return 4") | {"path": None, "target_ref": None, "symbol_uid": uid}
    )
    assert (project.text("a.py"), project.text("b.py")) == ("def f():\n    return 4\n", "def f():\n    return 3\n")


def test_replacing_needs_the_digest_and_the_answer_supplies_it(project):
    project.write({"v.py": VIEW})
    error = project.refused(project.symbol("v.py", "Views.other", "", expected_digest=None))
    assert error.code == "EDIT_DIGEST_REQUIRED"
    assert project.region("v.py", "Views.other").render().strip() in error.message


def test_an_unknown_symbol_is_answered_with_the_nearest_names(project):
    project.write({"v.py": VIEW})
    error = project.refused(insert("after", "v.py", "Views.crat", "x = 1"))
    assert cause(error) == "EDIT_SYMBOL_NOT_FOUND"
    assert "Views.cart" in error.message


def test_sections_are_as_commonmark_has_them(project):
    head, tail = "---\ntitle: x\n---\n\n", "\n\nUsage\n=====\n\nText.\n"
    project.write({"a.md": head + "# Install\n\n```sh\n# Usage\n```\n\n## Linux\n\nOld." + tail})
    operation = project.symbol("a.md", "Install", "# Install\n\nNew.\n\n", "replace_document_section")
    project.apply(operation | {"target_ref": None, "heading": "# install"})
    assert project.text("a.md") == head + "# Install\n\nNew." + tail
    assert cause(project.refused(operation | {"target_ref": "Zzz"})) == "EDIT_SECTION_NOT_FOUND"


def test_a_section_is_not_confused_with_a_subsection_of_its_name(project):
    project.write({"a.md": "# A\n\n## Notes\n\none\n\n# Notes\n\ntwo\n"})
    project.apply(insert("after", "a.md", "Notes", "# Z"))
    assert project.text("a.md").endswith("two\n\n# Z\n")


def test_a_directive_outlives_a_new_doc_comment(project):
    project.write({"a.go": "package p\n\n// S is a page.\n//\n//go:embed x.txt\nvar S string\n"})
    result = project.apply(project.symbol("a.go", "S", "// S is the home page.\nvar S string"))
    assert project.text("a.go") == "package p\n\n// S is the home page.\n//go:embed x.txt\nvar S string\n"
    assert "kept of S: //go:embed x.txt" in result.text()


@pytest.mark.parametrize(
    "licence", ["// SPDX-License-Identifier: MIT\n// All rights kept.\n", "/* Copyright 2020 */\n"]
)
def test_a_licence_does_not_go_with_the_first_function(project, licence):
    project.write({"a.js": f"{licence}/** One. */\nfunction one() {{}}\nfunction two() {{}}\n"})
    project.apply(project.symbol("a.js", "one", ""))
    assert project.text("a.js") == f"{licence}function two() {{}}\n"


def test_one_of_several_declared_names_is_not_cut_out(project):
    project.write({"a.js": "const {d,e} = o;\n"})
    assert "with replace_text" in project.refused(project.symbol("a.js", "d", "")).message
