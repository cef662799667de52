"""Importers, overrides and impact."""

import pytest


@pytest.mark.parametrize(
    ("path", "text", "importer", "statement", "others"),
    [
        ("shop/cart.py", "x = 1", "shop/a.py", "from . import cart", {"old/a.py": "from . import cart"}),
        ("shop/__init__.py", "x = 1", "a.py", "import shop", {"b.py": "shop = 1"}),
        ("cart/index.ts", "export {}", "a.ts", "import './cart'", {"old/a.ts": "import './cart'"}),
        (
            "Cart.php",
            "<?php namespace A; class Cart {}",
            "a.php",
            r"<?php use A\Cart;",
            {"b.php": "<?php use Cart;"},
        ),
        ("cart/a.go", "package cart", "b.go", 'package b; import "x.test/cart"', {"go.mod": "module x.test"}),
        ("src/cart.rs", "pub struct Cart;", "src/a.rs", "use crate::cart::Cart;", {"src/lib.rs": "mod cart; mod a;"}),
        ("a/Cart.java", "package a; class Cart {}", "B.java", "import a.Cart;", {"C.java": "import c.Cart;"}),
        ("cart.h", "int total;", "a.c", '#include "cart.h"', {"b.c": "int cart;"}),
    ],
)
def test_an_import_is_seen_from_both_ends(code, path, text, importer, statement, others):
    code.write({path: f"{text}\n", importer: f"{statement}\n", **others})
    assert [(found.path, found.line) for found in code.graph.importers(path)] == [(importer, 1)]
    assert code.graph.imports(importer, path)
    assert not code.graph.imports(path, importer)


@pytest.mark.parametrize("importer", ["a.js", "a.ts", "a.tsx"])
def test_an_alias_need_not_spell_the_file_that_it_imports(code, importer):
    config = '{"compilerOptions": {"baseUrl": ".", "paths": {"@shop": ["src/cart.ts"]}}}'
    code.write({"src/cart.ts": "export default 1\n", "tsconfig.json": config, importer: "import one from '@shop'\n"})
    assert code.graph.imports(importer, "src/cart.ts")


def test_importers_are_found_in_given_contents(code):
    code.write({"cart.py": "x = 1\n", "a.py": "import cart\n"})
    found = code.graph.importers("cart.py", contents={"a.py": b"x = 2\n", "b.py": b"\nimport cart\n"})
    assert [(importer.path, importer.line) for importer in found] == [("b.py", 2)]


def names(definitions):
    return [definition.symbol.qualified_name for definition in definitions]


FAMILY = {
    "base.py": "class Base:\n    def save(self): ...\n",
    "cart.py": "from base import Base\nclass Cart(Base):\n    def ★save(self): ...\n",
    "gift.py": "import cart\nclass Gift(cart.Cart):\n    def save(self): ...\nclass Card(Gift): ...\n",
    "order.py": "from base import Base\nclass Order(Base):\n    def save(self): ...\n",
    "image.py": "class Image:\n    def save(self): ...\n",
}


def test_overrides_are_those_below_above_and_beside(code):
    family = code.graph.overrides(code.write(FAMILY))
    assert names(family.overriding) == ["Gift.save"]
    assert names(family.overridden) == ["Base.save"]
    assert names(family.siblings) == ["Order.save"]
    assert family.complete


def test_the_impact_of_a_class_has_its_subclasses_nearest_first(code):
    code.write(FAMILY)
    assert names(code.graph.impact(*code.index.definitions("Cart")).subclasses) == ["Gift", "Card"]


def test_impact_follows_callers_to_depth_three_and_names_their_tests(code):
    files = {f"m{n}.py": f"from m{n - 1} import f{n - 1}\ndef f{n}():\n    f{n - 1}()\n" for n in range(1, 5)}
    files["m0.py"] = "def ★f0():\n    f0()\n"
    files["other.py"] = "def f0(): ...\ndef unrelated():\n    f0()\n"
    files["tests/test_m.py"] = "from m1 import f1\ndef test_one():\n    f1()\n"
    impact = code.graph.impact(code.write(files))
    callers = [(caller.depth, caller.definition.symbol.name) for caller in impact.callers]
    assert callers == [(1, "f1"), (2, "f2"), (2, "test_one"), (3, "f3")]
    assert impact.tests == ("tests/test_m.py",)
    assert impact.complete


def test_impact_says_when_it_stopped_early(code):
    files = {f"m{n}.py": "from a import total\ntotal()\n" for n in range(40)}
    impact = code.graph.impact(code.write({"a.py": "def ★total(): ...\n", **files}))
    assert 0 < len(impact.callers) < 40
    assert not impact.complete


def callers(impact):
    return names(caller.definition for caller in impact.callers if caller.definition)


def test_impact_leaves_out_a_call_of_a_sibling_class_s_own_method(code):
    order = "class Order(Base):\n    def save(self): ...\n    def place(self):\n        self.save()\n"
    base = "class Base:\n    def save(self): ...\n    def close(self):\n        self.save()\n"
    files = FAMILY | {"base.py": base, "order.py": f"from base import Base\n{order}"}
    assert callers(code.graph.impact(code.write(files))) == ["Base.close"]


def test_impact_leaves_out_a_method_of_a_built_in_type(code):
    users = (
        "from cache import Cache\ndef real():\n    Cache().get(1)\ndef plain():\n    found = {}\n    found.get(1)\n"
        "def typed(options: dict):\n    options.get(1)\ndef unknown(thing):\n    thing.get(1)\n"
        "def named(app):\n    app.page_cache.get(1)\n"
    )
    impact = code.graph.impact(code.write({"cache.py": "class Cache:\n    def ★get(self, k): ...\n", "a.py": users}))
    assert callers(impact) == ["real", "named"]
    assert not impact.complete


def test_a_bound_on_bytes_leaves_out_a_long_caller_and_says_so(code):
    caller = "from a import total\ndef {}():\n    total()\n"
    files = {"a.py": "def ★total(): ...\n", "long.py": caller.format("long") + "# Filler.\n" * 200}
    total = code.write(files | {"short.py": caller.format("short")})
    whole = code.graph.impact(total)
    assert callers(whole) == ["long", "short"]
    assert whole.complete
    bounded = code.graph.impact(total, most_bytes=1000)
    assert callers(bounded) == ["short"]
    assert not bounded.complete


def test_long_tests_do_not_use_up_a_bound_on_bytes_and_are_still_named(code):
    caller = "from a import total\ndef {}():\n    total()\n" + "# Filler.\n" * 60
    files = {"a.py": "def ★total(): ...\n", "test_a.py": caller.format("test_total"), "z.py": caller.format("pay")}
    impact = code.graph.impact(code.write(files), most_bytes=1000)
    assert callers(impact) == ["pay"]
    assert impact.tests == ("test_a.py",)


def test_a_callee_is_wanted_by_its_own_name_whatever_an_import_calls_it(code):
    caller = (
        "from b import add_tax as taxed, rounded\ndef add_fee(): ...\ndef ★total():\n    add_fee(rounded(taxed()))\n"
    )
    total = code.write({"a.py": caller, "b.py": "def add_tax(): ...\ndef rounded(): ...\n"})
    found = code.graph.callees_named(total, lambda name: name.startswith("add_"))
    assert sorted(names(found)) == ["add_fee", "add_tax"]
