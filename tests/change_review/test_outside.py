import json
import re

import pytest

CART = """\
from money import round_cents


def cart_total(items, settings):
    return sum(items)
"""
CHANGED = CART.replace("sum(items)", 'round_cents(sum(items)) if settings["round-totals"] else 0')
FILES = {
    "cart.py": CART,
    "money.py": "def round_cents(amount):\n    return round(amount, 2)\n",
    "pay.py": "from cart import cart_total\n\n\ndef pay(items):\n    return cart_total(items, {})\n",
    "docs/settings.md": "# Settings\n\nSet `round-totals` to round.\nA Coupon is never rounded.\n",
    "tests/test_cart.py": "def test_total():\n    assert cart_total([], {}) == 0\n",
}


@pytest.fixture
def shop(repo):
    return repo.commit(FILES, "Start").write({"cart.py": CHANGED})


def outside(project, **arguments):
    return project.get_bundle(**{"changes": "HEAD"} | arguments).data["changes"]["outside"]


def test_the_callers_of_a_changed_function_are_listed_and_its_tests_named(shop, project):
    expected = "`cart_total`: also in tests/test_cart.py\n  pay.py:5 in pay: return cart_total(items, {})\n`"
    assert expected in outside(project)


def test_a_document_with_a_key_of_the_changed_lines_is_listed(shop, project):
    assert "`round-totals`:\n  docs/settings.md:3: Set `round-totals` to round.\n" in outside(project)


def test_a_short_function_that_the_change_calls_is_shown_with_a_guard_that_an_edit_takes(shop, project):
    text = outside(project)
    assert "def round_cents(amount):\n    return round(amount, 2)\n" in text
    digest = re.search(r"round_cents digest=(\w+)", text)[1]
    operation = {"kind": "replace_symbol", "path": "money.py", "target_ref": "round_cents", "expected_digest": digest}
    project.apply({"operations": [operation | {"replacement": "def round_cents(amount):\n    return 0"}]})


def test_hints_are_found_in_any_case_and_one_without_a_match_is_said_to_have_none(shop, project):
    text = outside(project, hints=["coupon", "voucher"])
    assert "`coupon`:\n  docs/settings.md:4: A Coupon is never rounded.\n" in text
    assert "No other indexed line of this repository has `voucher`." in text


def test_a_common_name_is_not_said_to_be_absent(shop, project):
    shop.write({"cart.py": CART}).commit({f"use{n}.py": "cart_total([], {})\n" for n in range(20)})
    shop.write({"cart.py": CHANGED})
    text = outside(project)
    assert "Not listed: `cart_total`." in text
    assert "No other" not in text


def test_a_secret_file_is_neither_read_nor_named(shop, project):
    shop.write({"cart.py": CART}).commit({".env": "round-totals=hunter2\n"}).write({"cart.py": CHANGED})
    text = project.get_bundle(changes="HEAD").text
    assert "docs/settings.md:3" in text
    assert "hunter2" not in text


def test_only_a_diff_that_ends_at_the_checked_out_code_has_it(shop, project):
    shop.commit({"cart.py": CHANGED}, "Round")
    assert "pay.py:5" in outside(project, changes="HEAD~0")
    shop.commit({"other.py": "x = 1\n"})
    assert outside(project, changes="HEAD~1") == ""


def test_a_diff_of_several_pages_has_it_on_the_last(shop, project):
    shop.write({f"new{n}.py": f"x{n} = 1\n" * 200 for n in range(3)})
    arguments = {"changes": "HEAD", "token_budget": 1000}
    texts = []
    while arguments:
        texts.append(project.get_bundle(**arguments).text)
        following = re.search(r"^Next: (.*)", texts[-1], re.MULTILINE)
        arguments = following and json.loads(following[1])
    assert len(texts) > 1
    assert ["pay.py:5" in text for text in texts] == [False] * (len(texts) - 1) + [True]


def test_it_keeps_to_every_budget(shop, project):
    hints = [f"a_long_guess_that_matches_nothing_{number}" for number in range(12)]
    for budget in range(256, 700, 37):
        text = project.get_bundle(changes="HEAD", hints=["coupon", *hints], token_budget=budget).text
        assert len(text.encode()) <= 4 * budget


def test_the_message_of_a_commit_is_shown(shop, project):
    shop.commit({"cart.py": CHANGED}, "Round\n\nThe tax office\nwants it so.")
    assert " Round\n  > The tax office wants it so.\n" in project.get_bundle(changes="HEAD~0").text


def test_long_tests_are_shortened_before_long_code(repo, project):
    code = "def run():\n" + "".join(f"    step({number})\n" for number in range(200))
    repo.commit({"a.py": code, "tests/test_a.py": code})
    repo.write(dict.fromkeys(["a.py", "tests/test_a.py"], code.replace("step(100)", "skip(100)")))
    in_code, in_test = project.get_bundle(changes="HEAD", token_budget=1300).text.split("## tests/test_a.py")
    assert "step(0)" in in_code
    assert "step(0)" not in in_test


@pytest.mark.parametrize(
    ("hint", "line"),
    [
        (".save(", "cart.save(1)"),
        ("timeout=", "get(timeout=3)"),
        ("übersicht", "title = 'ÜBERSICHT'"),
        ("ошибка", "title = 'Ошибка'"),
        ("订单", "title = '查看订单'"),
        ("legacy_flag", "const z = require('./b').make(legacy_flag)"),
    ],
)
def test_a_hint_is_found_as_grep_would_find_it(shop, project, hint, line):
    shop.write({"cart.py": CART}).commit({"app.js": f"{line}\n"}).write({"cart.py": CHANGED})
    assert f"  app.js:1: {line}\n" in outside(project, hints=[hint])


def test_a_hint_is_not_found_inside_a_word(shop, project):
    assert "this repository has `coup`." in outside(project, hints=["coup"])


def test_a_file_that_only_imports_a_name_is_named(shop, project):
    shop.write({"cart.py": CART}).commit({"idle.py": "from cart import cart_total\n"}).write({"cart.py": CHANGED})
    assert "`cart_total`: also in idle.py, tests/test_cart.py\n" in outside(project)


def test_a_history_with_nothing_to_follow_does_not_cost_the_diff(shop, project):
    text = project.get_bundle(changes="HEAD", search=["never there"], history=True).text
    assert "cart_total digest=" in text
    assert '"never there": no match' in text


def test_a_call_on_the_line_of_its_import_is_listed(shop, project):
    line = "from cart import cart_total; cart_total([], {})"
    shop.write({"cart.py": CART}).commit({"run.py": f"{line}\n"}).write({"cart.py": CHANGED})
    assert f"  run.py:1: {line}\n" in outside(project)


def test_a_wide_diff_has_only_its_hints_searched_and_says_so(shop, project):
    shop.write({f"new{n}.py": "x = 1\n" for n in range(16)})
    text = outside(project, hints=["coupon"])
    assert "docs/settings.md:4" in text
    assert "pay.py" not in text
    assert "only `hints` are searched for" in text
