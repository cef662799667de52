from pathlib import Path

import pytest

from tests.sessions import call
from weline_py.doc_drift import drift, git_history
from weline_py.languages.outline import outline
from weline_py.languages.php.declared_words import declared_words
from weline_py.tools.calling import Caller
from weline_py.words.terms import words_of

UNCHANGED = "".join(f"def helper_{number}(row):\n    return their_loader(row)\n\n\n" for number in range(20))
GONE = "def apply_discount(price):\n    return price\n"


@pytest.fixture
def parsed(monkeypatch):
    """The texts that were parsed for the history."""
    texts = []
    monkeypatch.setattr(git_history, "outline", lambda path, data: texts.append(data) or outline(path, data))
    return texts


def reasons(repo):
    (document,) = call(repo, "check_document_drift")["documents"]
    return {one["subject"]: one["reason"].partition(",")[0] for one in document["findings"]}


def test_each_owner_gets_the_newest_definition_of_its_own(repo):
    method = "class {}:\n    def add_item(self):\n        pass\n".format
    repo.commit({"cart.py": method("Cart"), "order.py": method("Order")})
    repo.commit({"guide.md": "`Cart.add_item`, `Order.add_item`, `Theirs.add_item` and `add_item`\n"})
    repo.commit({"cart.py": "class Cart:\n    pass\n"}).commit({"order.py": "class Order:\n    pass\n"})
    assert reasons(repo) == {
        "Cart.add_item": "is gone from cart.py",
        "Order.add_item": "is gone from order.py",
        "add_item": "is gone from order.py",
    }


def test_a_name_that_only_unchanged_functions_use_costs_no_parse(repo, parsed):
    repo.commit({"shop.py": UNCHANGED + GONE, "guide.md": "`their_loader`\n"}).commit({"shop.py": UNCHANGED})
    assert reasons(repo) == {}
    assert parsed == []


def test_a_name_that_a_changed_function_uses_costs_a_parse_of_that_function(repo, parsed):
    changed = "def total():\n    return their_sum()\n"
    repo.commit({"shop.py": UNCHANGED + changed, "guide.md": "`their_sum`\n"}).commit({"shop.py": UNCHANGED})
    assert reasons(repo) == {}
    assert [text.strip() for text in parsed] == [changed.strip().encode()]


@pytest.mark.parametrize("left", ["", f'"""\n{GONE}"""\n'], ids=["deleted", "left in a string"])
def test_a_function_that_is_gone_from_among_unchanged_ones(repo, left):
    repo.commit({"shop.py": UNCHANGED + GONE, "guide.md": "`apply_discount`\n"}).commit({"shop.py": UNCHANGED + left})
    assert reasons(repo) == {"apply_discount": "is gone from shop.py"}


def test_a_function_that_is_gone_from_a_long_file_that_was_reformatted(repo):
    code = "".join(f"def step_{number}():\n    pass\n\n\n" for number in range(150))
    repo.commit({"shop.py": code + GONE, "guide.md": "`apply_discount`\n"})
    repo.commit({"shop.py": code.replace("    ", "\t")})
    assert reasons(repo) == {"apply_discount": "is gone from shop.py"}


def test_a_renamed_class_whose_methods_are_all_unchanged(repo):
    code = UNCHANGED + "class ShopCart:\n    def add_item(self):\n        pass\n"
    repo.commit({"shop.py": code, "guide.md": "`ShopCart`\n"}).commit({"shop.py": code.replace("ShopCart", "Basket")})
    assert reasons(repo) == {"ShopCart": "is gone from shop.py"}


def test_a_version_from_before_a_function_was_written_is_not_parsed_for_its_signature(repo, parsed):
    repo.commit({"shop.py": UNCHANGED, "guide.md": "`apply_discount(price, rate)`\n"})
    repo.commit({"shop.py": UNCHANGED + GONE})
    assert reasons(repo) == {}
    assert parsed == []


@pytest.mark.parametrize(
    ("name", "steps"), [("apply_discount", [1, 2, 3, 4, 5, 6, 7]), ("Shop", [1, 2, 7])], ids=["searched", "not needed"]
)
def test_progress_counts_the_old_versions_and_reaches_its_total(repo, monkeypatch, name, steps):
    monkeypatch.setattr(drift, "_STEPS_PER_REPORT", 1)
    for number in range(5):
        repo.commit({"shop.py": f"class Shop:\n    size = {number}\n", "guide.md": f"`{name}`\n"})
    reports = []
    call(repo, "check_document_drift", Caller(agent="other", progress=lambda *report: reports.append(report)))
    assert [report for report in reports if "documents" in report[2]] == [(n, 7, "Checking documents") for n in steps]


def test_an_unchanged_method_of_a_class_that_was_renamed(repo):
    code = UNCHANGED + "class Cart:\n    def add_item(self):\n        pass\n"
    repo.commit({"shop.py": code, "guide.md": "`Cart.add_item`\n"}).commit({"shop.py": code.replace("Cart", "Basket")})
    assert reasons(repo) == {"Cart.add_item": "is gone from shop.py"}


def test_a_function_whose_new_name_is_the_end_of_its_old_one(repo):
    repo.commit({"run.sh": "old_total() {\n  echo 1\n}\n", "guide.md": "`old_total`\n"})
    repo.commit({"run.sh": "total() {\n  echo 1\n}\n"})
    assert reasons(repo) == {"old_total": "is gone from run.sh"}


def test_a_plain_word_counts_only_when_no_code_uses_it(repo):
    code = "def save():\n    pass\n\n\ndef polish():\n    pass\n\n\n" + GONE
    repo.commit({"shop.py": code, "guide.md": "`save`, `polish` and `apply_discount`\n"})
    repo.commit({"shop.py": "theirs.save()\n"})
    assert set(reasons(repo)) == {"polish", "apply_discount"}


def test_php_is_parsed_only_where_it_may_declare_a_name(repo, parsed):
    declares = "<?php\nfunction applyDiscount() {}\n"
    repo.commit({"a.php": "<?php\nis_array(applyDiscount());\n", "b.php": declares})
    repo.commit({"guide.md": "`is_array` and `applyDiscount`\n"}).commit({"a.php": "", "b.php": ""})
    assert reasons(repo) == {"applyDiscount": "is gone from b.php"}
    assert parsed == [declares.encode()]


@pytest.mark.parametrize(
    "code",
    [
        (Path(__file__).parents[1] / "syntax/fixtures/Cart.php").read_text("utf-8"),
        "<?php FUNCTION & /* a */ first() {} // the class\nfunction // b\r\n second() {} function 价格() {}",
        "<?php class A { public $a = ';', $b, /* c */ $c; var $d; static $e; public (B&C)|null $f; }",
        "<?php class A { const ONE = [1, 2], TWO = 2; final public const ?int THREE = 3; } const X = 1, Y = 2;",
        "<?php class A { function __construct(private readonly ?\\B\\C $a, #[D] protected int &$b) {} }",
        "<?php class A { public private(set) string $a { get => 1; } }",
        "<p><?php enum A: int { case One = 1; } interface B {} trait C {} ?></p>",
        "<?php namespace One\\Inner { class A {} } namespace Two { class B {} }",
    ],
    ids=["sample", "functions", "properties", "constants", "promoted", "hooks", "types", "namespaces"],
)
def test_declared_words_has_every_word_of_an_outline(code):
    names = " ".join(symbol.qualified_name for symbol in outline("a.php", code.encode()).symbols)
    assert names
    assert set(words_of(names.encode())) <= declared_words(code.encode())
