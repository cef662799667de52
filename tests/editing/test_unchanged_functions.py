"""Loose ends leave unchanged functions unread, and must find all that they would find in the whole files."""

import pytest

from weline_py.editing.loose_ends.names import new_words, unused_imports
from weline_py.editing.loose_ends.revisions import FileRevision
from weline_py.regions import Source


def methods(names):
    return "".join(f"    def {name}(self):\n        return 1\n\n" for name in names)


def php_methods(names):
    return "".join(f"    function {name}() {{\n        return 1;\n    }}\n\n" for name in names)


STORE = "class Store:\n" + methods("abcdefg")


def revision_of(old, new, path="a.py"):
    return FileRevision(Source(path, old.encode()), Source(path, new.encode()))


def removed(revision):
    return [gone[0].symbol.qualified_name for gone in revision.removed()]


def with_changed_signature(revision):
    return [changed[0].symbol.qualified_name for changed in revision.with_changed_signature({})]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_a_change_to_a_body_or_a_signature_does_not_parse_the_old_version(start, ending):
    old = start + STORE.replace("\n", ending)
    revision = revision_of(old, old.replace("def d(self)", "def d(self, more)").replace("1", "helper()", 1))
    assert removed(revision) == []
    assert with_changed_signature(revision) == ["Store.d"]
    assert new_words(revision) == ["helper", "more"]
    assert not revision.old.has_outline
    assert b"def f" not in revision.old_excerpt.data


def test_a_removed_function_has_its_place_in_the_whole_old_version():
    revision = revision_of(STORE, STORE.replace(methods("f"), ""))
    ((gone,),) = revision.removed()
    assert gone.symbol == Source("a.py", STORE.encode()).outline.symbols[gone.position]
    assert gone.symbol.qualified_name == "Store.f"


def test_a_hunk_inside_a_body_may_have_held_a_declaration():
    revision = revision_of(STORE, STORE.replace("    def d(self):\n", ""))
    assert removed(revision) == ["Store.d"]


def test_added_lines_may_move_unchanged_functions_to_another_class():
    revision = revision_of(STORE, STORE.replace("    def c(", "class Other:\n    def c("))
    assert removed(revision) == [f"Store.{name}" for name in "cdefg"]


def test_a_function_is_missed_although_its_class_keeps_both_of_its_neighbours():
    old = "class Store:\n" + methods("abc")
    new = "class Other:\n" + methods("abc") + "class Store:\n" + methods("ac").replace("1", "2")
    assert removed(revision_of(old, new)) == ["Store.b"]


def test_added_lines_may_turn_functions_into_a_comment():
    old = "<?php\nclass Store {\n" + php_methods("abcde") + "}\n"
    new = old.replace("    function b", "/*\n    function b").replace("    function e", "*/\n    function e")
    assert removed(revision_of(old, new, "a.php")) == ["Store.b", "Store.c", "Store.d"]


def test_functions_that_were_a_string_bring_their_names_as_new():
    functions = methods("abc").replace("b(self):\n        return 1", "b(self):\n        return helper")
    revision = revision_of(f'class Store:\n    """\n{functions}    """\n', f"class Store:\n{functions}")
    assert "helper" in new_words(revision)


def test_a_name_that_an_unchanged_function_already_used_is_not_new():
    old = STORE.replace("d(self):\n        return 1", "d(self):\n        return helper")
    assert new_words(revision_of(old, old.replace("1", "helper(other)", 1))) == ["other"]


def test_a_name_that_an_unchanged_function_only_mentions_is_new():
    old = STORE.replace("d(self):\n", "d(self):  # No helper.\n")
    assert new_words(revision_of(old, old.replace("1", "helper()", 1))) == ["helper"]


def test_a_name_that_stood_above_the_change_is_not_new():
    old = f"first = helper\n{STORE}"
    assert new_words(revision_of(old, old.replace("return 1", "return helper(other)", 1))) == ["other"]


def test_a_name_that_stood_only_in_a_comment_above_the_change_is_new():
    old = f"# No helper.\n{STORE}"
    assert new_words(revision_of(old, old.replace("1", "helper()", 1))) == ["helper"]


def test_an_import_is_unused_once_its_last_use_is_gone():
    old = "<?php\nuse A\\Cart;\nuse A\\Idle;\nclass Store {\n" + php_methods("abcde") + "}\n"
    with_use = old.replace("return 1", "return new Cart", 1)
    assert [place.remark for place in unused_imports(revision_of(with_use, old, "a.php")).places] == ["Cart"]


def test_a_removed_import_is_missed_in_an_unchanged_function():
    code = STORE.replace("d(self):\n        return 1", "d(self):\n        return json")
    assert new_words(revision_of(f"import json\n{code}", code)) == ["json"]


def test_an_import_inside_an_unchanged_function_is_not_taken_for_new():
    old = STORE.replace("d(self):\n", "d(self):\n        import json\n")
    assert unused_imports(revision_of(old, old.replace("1", "2", 1))) is None


def test_an_old_version_with_a_syntax_error_is_read_whole():
    new = "<?php\nclass Store {\n" + php_methods("abcde") + "}\n"
    revision = revision_of(new.replace("return 1;", "return (1;", 1), new, "a.php")
    assert revision.old_excerpt is revision.old


def test_the_index_keeps_the_outline_of_a_file_that_has_just_changed(project):
    project.write({"a.py": STORE})
    project.index.refresh()
    project.write({"a.py": "x = 1\n"})
    project.index.refresh()
    assert project.index.stored_outline_for("a.py", STORE.encode()) == Source("a.py", STORE.encode()).outline
