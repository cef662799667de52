import pytest

from tests.sessions import as_person, call
from tests.support import learningctl
from weline_py import WelineError
from weline_py.index import Index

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
        ("`apply_discount` is used to drop old prices.", WITHOUT_DISCOUNT, "stale"),
        (
            "Call `round_price(amount, places)`.",
            CODE.replace("amount, places):", "amount, places, up=False):"),
            "suspect",
        ),
        ("Call `round_price(1, places=2)`.", CODE.replace("amount, places):", "amount, digits):"), "stale"),
        ('    round_price("http://x.invalid", 2)', MORE_PARAMETERS, "stale"),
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
        (
            "<!-- [x](draft.md) -->\n\n    handlers[0](config.json)\n\n~~~\n<<<<<<< a\n=======\n>>>>>>> b\n~~~",
            "unknown",
        ),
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


@pytest.mark.slow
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
    with pytest.raises(WelineError, match="CONFIRMATION_REQUIRED"):
        call(shop, "sync_module_knowledge", module="Acme_Cart", mode="apply")
    project.rollback(sync("--apply")["edit_id"])
    assert not shop.status()
    assert [len(sync("--apply")["paths"]) for _ in range(2)] == [3, 0]
    assert call(shop, "resolve_skill", task="work on the cart", module="Acme_Cart")["skills"][0]["path"] == skill
    assert "weline:mcp-skill:auto-generated" in call(shop, "get_skill", path=skill)["content"]
    shop.write({skill: shop.read(skill) + b"Mine.\n", "app/code/Acme/Cart/Model/More.php": "<?php\nclass More {}\n"})
    assert sync("--apply")["error"]["code"] == "KNOWLEDGE_CONFLICT"
    assert len(sync("--apply", "--no-skill")["paths"]) == 1


def test_what_a_sparse_checkout_leaves_out_is_not_gone(shop):
    shop.commit({"docs/guide.md": "`apply_discount` is in [it](../shop/prices.py).\n"}).git(
        "sparse-checkout", "set", "docs"
    )
    assert verdict(shop) == ("unknown", [])


def test_calls_in_examples_are_checked(shop):
    code = "class Box:\n    def __init__(self, a{0}):\n        pass\n\n\n"
    code += "def pack_all(a{0}):\n    pass\n\n\ndef {1}(a):\n    pass\n"
    example = "```\nBox(1)\npack_all(\n    1,\n)\ncheckout(cart)\nprint(cart)\n```\n"
    shop.commit({"shop/box.py": code.format("", "checkout"), "docs/tasks.md": example})
    shop.commit({"shop/box.py": code.format(", b", "pay")})
    assert verdict(shop, "docs/tasks.md") == ("stale", [2, 3, 6])


def test_a_stale_line_stays_stale_when_it_is_reworded_or_its_document_moves(shop):
    shop.commit({"old.md": "`apply_discount` lowers.\n", "tests/a.test.js": "it('apply_discount works', f);\n"})
    shop.commit({"shop/prices.py": WITHOUT_DISCOUNT}).git("mv", "old.md", "new.md")
    shop.commit({"new.md": "`apply_discount` lowers a price.\n"})
    assert verdict(shop, "new.md") == ("stale", [1])


def test_the_skill_of_a_module_that_has_moved_is_replaced(shop):
    as_person(shop.root, "docs", "sync", "shop", "--apply")
    shop.commit().git("mv", "shop", "store")
    as_person(shop.root / "store", "docs", "sync", ".", "--apply")
    assert [path.parent.name for path in shop.root.rglob("SKILL.md")] == ["store-knowledge"]


def test_a_file_is_not_read_again_for_each_name(repo, monkeypatch):
    names = [f"limitNumber{n}x" for n in range(200)]
    guide = "".join(f"- `Limits.{name.upper()}` sets a limit.\n" for name in names)
    repo.commit({"limits.py": "class Limits:\n    pass\n"})
    repo.commit({"docs/guide.md": guide, "conf.ini": "".join(f"{name} = 1\n" for name in names)})
    reads = []
    content = Index.content
    monkeypatch.setattr(Index, "content", lambda index, path: reads.append(path) or content(index, path))
    call(repo, "check_document_drift")
    assert 0 < reads.count("conf.ini") < 30
