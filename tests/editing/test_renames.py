import threading
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.editing.support import Project, cause, insert, rename, text
from weline_py.editing.transactions.locks import Locks

CART = '''class Cart:
    def close(self):
        """Call close last."""
        return 1

    def finish(self):
        return self.close()


class BigCart(Cart):
    def close(self):
        return super().close()
'''
SHOP = """import socket
from cart import Cart


def leave(thing):
    Cart().close()
    socket.socket().close()
    thing.close()
"""


@pytest.fixture
def shop(project):
    project.write({"cart.py": CART, "shop.py": SHOP, "README.md": "Use `close`.\n"})
    return project


def test_a_use_by_name_only_is_listed_until_the_plan_decides_it(shop):
    error = shop.refused(rename("cart.py", "Cart.close", "shut"))
    assert (error.code, cause(error)) == ("EDIT_REPLAN_REQUIRED", "EDIT_RENAME_UNCERTAIN")
    assert "shop.py:8: thing.close()" in error.message
    assert "Cart().close()" not in error.message


def test_the_definition_its_overrides_and_its_certain_uses_are_renamed_and_mentions_are_told(shop):
    result = shop.apply(rename("cart.py", "Cart.close", "shut", exclude=["all"]))
    assert shop.text("cart.py") == CART.replace("close(", "shut(")
    assert shop.text("shop.py") == SHOP.replace("Cart().close", "Cart().shut")
    assert "Renamed Cart.close to shut at 5 places." in result.text()
    assert "README.md:1 [mention]: Use `close`." in result.text()
    assert "shop.py:8 [by name only]: thing.close()" in result.text()


def test_the_narrowest_entry_decides_and_a_mention_is_renamed_by_its_place(shop):
    shop.apply(rename("cart.py", "Cart.close", "shut", exclude="all", include=["shop.py:8", "README.md:1"]))
    assert shop.text("shop.py") == SHOP.replace("Cart().close", "Cart().shut").replace("thing.close", "thing.shut")
    assert shop.text("README.md") == "Use `shut`.\n"
    assert "Call close last" in shop.text("cart.py")


def test_two_doubtful_uses_on_a_line_are_told_apart_by_column(shop):
    shop.write({"shop.py": "def leave(a, b):\n    return a.close(), b.close()\n"})
    assert "shop.py:2:25: " in shop.refused(rename("cart.py", "Cart.close", "shut")).message
    shop.apply(rename("cart.py", "Cart.close", "shut", include=["shop.py:2:25"], exclude=["shop.py"]))
    assert shop.text("shop.py").endswith("a.close(), b.shut()\n")


def test_a_place_that_has_moved_is_not_guessed(shop):
    assert "not at shop.py:99" in shop.refused(rename("cart.py", "Cart.close", "shut", include=["shop.py:99"])).message


@pytest.mark.parametrize(
    ("name", "code"),
    [("finish", "EDIT_RENAME_COLLISION"), ("Cart.shut", "EDIT_PLAN_INVALID"), ("class", "EDIT_VALIDATION_FAILED")],
)
def test_a_name_that_is_taken_or_is_no_name_is_refused(shop, name, code):
    assert shop.refused(rename("cart.py", "Cart.close", name, exclude=["all"])).code == code


def test_shorthand_is_expanded_and_an_alias_stays(project):
    project.write(
        {
            "total.ts": "export function total() {}\nexport const api = { total };\n",
            "a.ts": "import { total as sum } from './total';\nsum();\n",
            "index.ts": "export { total } from './total';\n",
        }
    )
    project.apply(rename("total.ts", "total", "add"))
    assert project.text("total.ts") == "export function add() {}\nexport const api = { total: add };\n"
    assert project.text("a.ts") == "import { add as sum } from './total';\nsum();\n"
    assert project.text("index.ts") == "export { add } from './total';\n"


def test_a_getter_and_its_setter_are_renamed_together(project):
    code = "class A:\n    @property\n    def x(self): ...\n\n    @x.setter\n    def x(self, value): ...\n"
    project.write({"a.py": code})
    project.apply({"kind": "rename_symbol", "target_ref": "A.x", "new_name": "y"})
    assert project.text("a.py") == code.replace("x", "y")


def test_what_another_operation_rewrites_or_deletes_is_left_to_it(shop):
    edit = text("cart.py", "return self.close()", "return self.shut() + 1")
    shop.apply(rename("cart.py", "Cart.close", "shut"), edit, shop.delete("shop.py"))
    assert "return self.shut() + 1" in shop.text("cart.py")


def test_a_rename_follows_a_moved_file_and_rolls_back(shop):
    before = shop.tree()
    result = shop.apply(rename("cart.py", "Cart", "Basket"), shop.move("shop.py", "store.py"))
    assert shop.text("store.py") == SHOP.replace("Cart", "Basket")
    shop.editor.rollback(result.edit_id)
    assert shop.tree() == before


def test_a_use_in_a_protected_file_stops_the_rename_until_it_is_excluded(shop):
    shop.configure(denied_paths=("shop.py",))
    assert "name it in `exclude`" in shop.refused(rename("cart.py", "Cart", "Basket")).message
    shop.apply(rename("cart.py", "Cart", "Basket", exclude=["shop.py"]))
    assert shop.text("shop.py") == SHOP


def test_a_use_that_is_added_while_the_rename_waits_for_a_lock_is_renamed_too(shop, monkeypatch):
    holding, written = Locks.holding, threading.Event()

    def after_another_agent(locks, paths, *arguments, **options):
        if "shop.py" in paths and not written.is_set():
            written.set()
            shop.write({"shop.py": f"# Moved down.\n{SHOP}", "late.py": "from cart import Cart\n"})
        return holding(locks, paths, *arguments, **options)

    monkeypatch.setattr(Locks, "holding", after_another_agent)
    shop.apply(rename("cart.py", "Cart", "Basket"))
    assert shop.text("shop.py") == f"# Moved down.\n{SHOP.replace('Cart', 'Basket')}"
    assert shop.text("late.py") == "from cart import Basket\n"


def test_an_unfinished_index_refuses_a_rename(repo, settings):
    repo.write({"cart.py": CART} | {f"m{n}.py": "from cart import Cart\n" for n in range(100)})
    project = Project(repo, replace(settings, index=replace(settings.index, search_wait=timedelta(0))))
    assert project.refused(rename("cart.py", "Cart", "Basket")).code == "EDIT_SYMBOL_INDEX_UNAVAILABLE"
    project.index.close()


def test_a_rename_past_the_limit_of_files_is_refused(shop):
    shop.configure(max_files=1)
    assert shop.refused(rename("cart.py", "Cart", "Basket")).code == "EDIT_BUDGET_EXCEEDED"


def test_new_text_that_keeps_the_old_name_is_refused(shop):
    edit = text("cart.py", "class Cart:", "class Cart(object):")
    assert "write `Basket` there" in shop.refused(rename("cart.py", "Cart", "Basket"), edit).message


def test_collisions_are_judged_by_the_whole_plan(project):
    project.write({"m.py": "def a(): return 1\n\ndef b(): return 2\n"})
    for other in (rename("m.py", "b", "c"), insert("after", "m.py", "b", "def c(): ...")):
        assert project.refused(rename("m.py", "a", "c"), other).code == "EDIT_RENAME_COLLISION"
    project.apply(rename("m.py", "a", "b"), rename("m.py", "b", "a"))
    assert project.text("m.py") == "def b(): return 1\n\ndef a(): return 2\n"
    project.apply(project.symbol("m.py", "a", ""), rename("m.py", "b", "a"))
    assert project.text("m.py") == "def a(): return 1\n"


def test_a_first_letter_that_carries_meaning_must_stay(project):
    main = 'package main\n\nimport "x.test/m/p"\n\nfunc main() { p.F() }\n'
    project.write({"go.mod": "module x.test/m\n", "p/a.go": "package p\n\nfunc F() {}\n", "main.go": main})
    project.write({"a.jsx": "function Btn() {}\nconst page = <Btn />;\n"})
    assert "would not export" in project.refused(rename("p/a.go", "F", "f")).message
    assert "HTML tag" in project.refused(rename("a.jsx", "Btn", "btn")).message
