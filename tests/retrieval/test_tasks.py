import pytest

from tests import shop
from tests.retrieval.pages import follow, shown_lines, shown_paths
from weline_py import WelineError


@pytest.mark.parametrize(
    ("task", "path", "symbol"),
    [
        ("prices are rounded down instead of to the nearest cent", "shop/prices.py", "round_price"),
        ("sendReceipt should retry", "shop/mail.py", "send_receipt"),
        ("ValueError: a discount cannot exceed the price", "shop/prices.py", "apply_discount"),
        ("取消订单时没有退款", "shop/orders.py", "cancel"),
    ],
)
def test_a_task_in_words_gets_the_function_whole(repo, project, task, path, symbol):
    repo.commit({**shop.FILES, "shop/orders.py": "def cancel(order):\n    # 用户取消订单\n    order.state = 0\n"})
    page = project.get_bundle(task)
    assert shown_paths(page)[0] == path
    assert symbol in [region.get("target_ref") for region in page.data["regions"]]


def test_a_task_that_matches_nothing_gets_advice_and_no_filler(repo, project):
    repo.commit(shop.FILES)
    page = project.get_bundle("zebra xylophone")
    assert page.data["regions"] == []
    assert page.text.startswith("Nothing matches the task.")


def test_an_empty_repository_answers(project):
    assert project.get_bundle("anything").data["regions"] == []


@pytest.mark.parametrize(
    ("narrowing", "expected"),
    [
        ({"paths": ["tests"]}, {"tests/test_prices.py"}),
        ({"kinds": ["doc"]}, {"README.md"}),
        ({"module": "Acme_Billing"}, {"app/code/Acme/Billing/Price.php"}),
        ({"module": "web"}, {"packages/web/price.js"}),
    ],
)
def test_narrowing_confines_the_search(repo, project, narrowing, expected):
    others = {
        "app/code/Acme/Billing/Price.php": "<?php\nfunction roundPrice() {}\n",
        "packages/web/package.json": "{}\n",
        "packages/web/price.js": "export function roundPrice() {}\n",
    }
    repo.commit({**shop.FILES, **others})
    assert set(shown_paths(project.get_bundle("round the price", **narrowing))) == expected


def test_an_unknown_module_lists_the_known_ones(repo, project):
    repo.commit(shop.FILES)
    with pytest.raises(WelineError, match="shop, tests"):
        project.get_bundle("price", module="shopp")


def test_a_named_file_that_does_not_fit_gives_its_relevant_part(repo, project):
    repo.commit({"big.py": shop.long_module(200) + "\n\ndef refund(order):\n    return order.paid\n"})
    page = project.get_bundle("refund an order", paths=["big.py"], token_budget=600)
    assert "def refund(order)" in page.text
    assert len(page.text.encode()) <= 2400


@pytest.mark.parametrize("budget", [256, 500, 2000])
def test_a_ranked_answer_keeps_its_budget_and_its_next_ends(repo, project, budget):
    repo.commit({f"m{n}.py": shop.long_module(30) for n in range(5)})
    pages = follow(project, task="step the value", token_budget=budget)
    assert len(pages) > 1
    assert all(len(page.text.encode()) <= 4 * budget for page in pages)
    assert shown_lines(pages[1]) - shown_lines(pages[0])


def test_a_chinese_task_finds_english_code(repo, project):
    repo.commit({"time.py": "def parse_duration(text):\n    return int(text)\n", "cart.py": "def total():\n    pass\n"})
    assert "def parse_duration" in project.get_bundle("解析时长的时候支持天").text
