import pytest

from tests.sessions import as_person, call
from tests.support import learningctl
from weline_py import WelineError

CODE = """\
def round_price(amount, places):
    return round(amount, places)


def apply_discount(price):
    return price


class Cart:
    def save(self):
        pass
"""
WITHOUT_DISCOUNT = CODE.replace("def apply_discount(price):\n    return price\n", "")
MORE_PARAMETERS = CODE.replace("amount, places):", "amount, places, currency):")


@pytest.fixture
def shop(repo):
    return repo.commit({"shop/prices.py": CODE, "shop/old/tax.py": "RATE = 1\n", ".gitignore": "built.md\n"})


def verdict(repo, path="docs/guide.md"):
    (document,) = call(repo, "check_document_drift", paths=[path])["documents"]
    return document["state"], [finding["line"] for finding in document["findings"]]


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize(
    ("line", "code", "state"),
    [
        ("Call `apply_discount`.", WITHOUT_DISCOUNT, "stale"),
        ("调用apply_discount()即可。", WITHOUT_DISCOUNT, "stale"),
        ("Call `Cart.save()`.", CODE.replace("save", "store"), "stale"),
        ("Call `round_price(amount, places)`.", MORE_PARAMETERS, "stale"),
        ("    x = round_price(9.99, 2)", MORE_PARAMETERS, "stale"),
        ("See `round_price`.", MORE_PARAMETERS, "suspect"),
        (
            "Call `round_price(amount, places)`.",
            CODE.replace("amount, places):", "amount: float, places: int):"),
            "fresh",
        ),
        ("`apply_discount` was removed; see `Cart`.", WITHOUT_DISCOUNT, "fresh"),
        ("Call `json.loads` or `their_function`.", WITHOUT_DISCOUNT, "unknown"),
    ],
)
def test_a_symbol_that_is_gone_or_has_a_new_signature(shop, line, code, state, is_committed):
    shop.commit({"docs/guide.md": f"\ufeff# Guide\r\n\r\n{line}\r\n"})
    assert verdict(shop)[0] in ("fresh", "unknown")
    (shop.commit if is_committed else shop.write)({"shop/prices.py": code})
    assert verdict(shop) == (state, [3] * (state in ("stale", "suspect")))


@pytest.mark.parametrize(
    ("line", "state"),
    [
        ("See `shop/old/tax.py`.", "stale"),
        ("See [it](../shop/old/).", "stale"),
        ("See [it](missing.md#top).", "stale"),
        ("See `shop/never.py`.", "suspect"),
        ("See [it](../shop/prices.py) and `prices.py`.", "fresh"),
        ("See [it](built.md), [x](shop.prices.Cart), [that](https://x.invalid/a.md) and `your/app.py`.", "unknown"),
        ("<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs", "conflict"),
    ],
)
def test_a_path_that_is_gone(shop, line, state):
    shop.commit({"docs/guide.md": f"{line}\n"}).git("rm", "-rq", "shop/old")
    assert verdict(shop)[0] == state


def test_what_only_seems_to_be_ours_is_not_stale(shop):
    documents = {
        "CHANGELOG.md": "`apply_discount`\n",
        "docs/own.md": "```\ndef apply_discount():\n```\n",
        "docs/theirs.md": "`minifiedName`\n",
    }
    shop.commit(documents | {"vendor/lib.min.js": "function minifiedName() {}\n"}).git("rm", "-rq", "vendor")
    shop.commit({"shop/prices.py": WITHOUT_DISCOUNT}).commit({"docs/later.md": "Their `apply_discount` is fine.\n"})
    assert call(shop, "check_document_drift")["counts"]["stale"] == 0


def test_a_module_has_its_own_documents_and_the_lines_of_others_that_are_about_it(shop):
    shop.commit(
        {"web/package.json": "{}", "web/README.md": "[a](a.md)\n", "docs/guide.md": "`apply_discount`\n[b](b.md)\n"}
    )
    shop.write({"shop/prices.py": WITHOUT_DISCOUNT})
    found = {
        name: [
            (one["path"], len(one["findings"])) for one in call(shop, "check_document_drift", module=name)["documents"]
        ]
        for name in ("web", "shop")
    }
    assert found == {"web": [("web/README.md", 1)], "shop": [("docs/guide.md", 1)]}
    with pytest.raises(WelineError, match="one of: shop"):
        call(shop, "check_document_drift", module="shopp")


def test_the_command_has_an_exit_status_for_ci(shop):
    def statuses():
        return [learningctl(shop.root, "docs", "check", *more).returncode for more in ([], ["--strict"])]

    shop.commit({"README.md": "`round_price` and `apply_discount`\n"})
    assert statuses() == [0, 0]
    shop.write({"shop/prices.py": MORE_PARAMETERS})
    assert statuses() == [0, 3]
    shop.write({"shop/prices.py": WITHOUT_DISCOUNT})
    assert statuses() == [3, 3]


def test_an_edit_names_the_documents_that_it_has_made_stale(shop, project):
    texts = {
        "a": "\n`apply_discount`",
        "b": "`round_price(amount, places)`",
        "c": "[t](../shop/old/tax.py)",
        "d": "`round_price`",
        "e": "`Cart`",
    }
    shop.commit({f"docs/{name}.md": text for name, text in texts.items()})
    edit = {"kind": "replace_text", "path": "shop/prices.py"}
    operations = [
        edit | {"search": "def apply_discount(price):\n    return price\n", "replacement": ""},
        edit | {"search": "amount, places):", "replacement": "amount, places, currency):"},
        {"kind": "move_file", "path": "shop/old/tax.py", "new_path": "shop/tax.py"}
        | {
            "expected_file_sha256": project.get_bundle(paths=["shop/old/tax.py"]).data["regions"][0][
                "expected_file_sha256"
            ]
        },
    ]
    text = project.apply({"operations": operations}).text
    assert text.endswith(
        "Documents made stale: docs/a.md:2; docs/b.md:1; docs/c.md:1.\nDocuments to check: docs/d.md:1."
    )


def test_module_knowledge_is_previewed_written_as_one_edit_and_never_overwrites_a_hand(shop, project):
    shop.commit(
        {"app/code/Acme/Cart/Model/Item.php": "<?php\nclass Item {}\n", "app/code/Acme/Cart/doc/README.md": "# Cart\n"}
    )
    skill = "app/code/Acme/Cart/doc/ai/skills/acme-cart-knowledge/SKILL.md"

    def sync(*options):
        return as_person(shop.root, "docs", "sync", "Acme_Cart", *options)

    assert "Model/Item.php`: Item" in sync()["diff"]
    assert (sync("--mode", "apply")["error"]["code"], shop.status()) == ("CONFIRMATION_REQUIRED", "")
    project.rollback(sync("--mode", "apply", "--confirm")["edit_id"])
    assert not shop.status()
    assert [len(sync("--mode", "apply", "--confirm")["paths"]) for _ in range(2)] == [3, 0]
    assert call(shop, "resolve_skill", task="work on the cart", module="Acme_Cart")["skills"][0]["path"] == skill
    assert "weline:mcp-skill:auto-generated" in call(shop, "get_skill", path=skill)["content"]
    shop.write({skill: shop.read(skill) + b"Mine.\n", "app/code/Acme/Cart/Model/More.php": "<?php\nclass More {}\n"})
    assert sync("--mode", "apply", "--confirm")["error"]["code"] == "KNOWLEDGE_CONFLICT"
    assert len(sync("--mode", "apply", "--confirm", "--no-include-skill")["paths"]) == 1


def test_what_a_sparse_checkout_leaves_out_is_not_gone(shop):
    shop.commit({"docs/guide.md": "`apply_discount` is in [it](../shop/prices.py).\n"}).git(
        "sparse-checkout", "set", "docs"
    )
    assert verdict(shop) == ("unknown", [])
