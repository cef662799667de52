import pytest

from tests.editing.support import create, text

PRICES = (
    "RATE = 2\n\n\ndef total(items):\n    return sum(items)\n\n\ndef twice(items):\n    return total(items) * RATE\n"
)
SHOP = "from prices import total\n\n\ndef pay(items):\n    return total(\n        items,\n    )\n"


@pytest.fixture
def shop(project):
    project.write({"prices.py": PRICES, "shop.py": SHOP})
    return project


def left(result):
    return [(end.cause, place.path, place.line) for end in result.loose_ends.found for place in end.places]


def test_uses_of_a_removed_symbol_are_told_at_their_new_lines(shop):
    result = shop.apply(shop.symbol("prices.py", "total", ""))
    assert left(result) == [("removed", "prices.py", 5), ("removed", "shop.py", 1), ("removed", "shop.py", 5)]
    assert "total is gone, but its name remains:\n  prices.py:5: return total(items) * RATE\n" in result.text()


def test_a_rename_by_hand_is_told_what_it_missed_and_when_it_missed_nothing(shop):
    in_prices = text("prices.py", "total(", "add(", expected_count=2)
    assert [path for _, path, _ in left(shop.apply(in_prices, dry_run=True))] == ["shop.py", "shop.py"]
    result = shop.apply(in_prices, text("shop.py", "total", "add", expected_count=2))
    assert "No use, call or import is left to update for total." in result.text()


def test_a_use_that_survives_in_rewritten_text_is_told(shop):
    result = shop.apply(text("prices.py", "def total", "def add"), text("prices.py", "* RATE", "* RATE * 3"))
    assert ("removed", "prices.py", 9) in left(result)


def test_calls_of_a_changed_signature_are_told_unless_their_arguments_changed(shop):
    signature = text("prices.py", "def total(items)", "def total(items, tax)")
    assert left(shop.apply(signature, dry_run=True)) == [("signature", "prices.py", 9), ("signature", "shop.py", 5)]
    result = shop.apply(signature, text("shop.py", "        items,\n", "        items,\n        0,\n"))
    assert left(result) == [("signature", "prices.py", 9)]


def test_a_changed_constructor_is_told_where_its_class_is_called(project):
    project.write({"a.py": "class A:\n    def __init__(self): ...\n", "b.py": "from a import A\n\nA()\n"})
    assert left(project.apply(text("a.py", "(self)", "(self, size)"))) == [("signature", "b.py", 3)]


def test_a_new_body_or_layout_leaves_no_loose_end(shop):
    result = shop.apply(text("prices.py", "total(items):\n    return sum", "total(\n    items,\n):\n    return max"))
    assert result.loose_ends.lines() == []


def test_importers_of_a_moved_file_and_its_own_relative_imports_are_told(project):
    project.write({"a.ts": "import { b } from './b';\nexport const a = b;\n", "b.ts": "export const b = 1;\n"})
    project.write({"c.ts": "import { a } from './a';\n", "d.ts": "import { a } from './a';\n"})
    result = project.apply(project.move("a.ts", "lib/a.ts"), text("d.ts", "./a", "./lib/a"))
    assert left(result) == [("moved", "c.ts", 1), ("own_imports", "lib/a.ts", 1)]


def test_importers_of_a_deleted_file_are_told(shop):
    assert ("deleted", "shop.py", 1) in left(shop.apply(shop.delete("prices.py")))


def test_a_link_to_a_moved_picture_is_told(project):
    project.write({"logo.png": b"\0png", "README.md": "# Shop\n\n![](logo.png) and old-logo.png\n"})
    assert left(project.apply(project.move("logo.png", "art/logo.png"))) == [("moved", "README.md", 3)]


def test_a_symbol_that_moves_to_another_file_leaves_only_the_uses_that_did_not_follow(shop):
    result = shop.apply(
        shop.symbol("prices.py", "total", ""),
        create("sums.py", "def total(items):\n    return sum(items)\n"),
        text("shop.py", "from prices", "from sums"),
    )
    assert left(result) == [("removed", "prices.py", 5)]


def test_a_generated_file_that_holds_the_name_is_named(shop):
    shop.write({"client.py": "# @generated\nfrom prices import twice\n"})
    assert "perhaps in client.py (generated)" in shop.apply(shop.symbol("prices.py", "twice", "")).text()
