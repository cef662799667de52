import pytest

from tests import shop
from weline_py.workspace.roles import role_of

CHAIN = {
    "lib/base.py": "class Base:\n    def price(self):\n        return 1\n\n\ndef quote():\n    return Base().price()\n",
    "lib/more.py": "from lib.base import Base, quote\n\n\nclass Gift(Base):\n    def price(self): ...\n\n\n"
    "def offer():\n    quote()\n",
    "lib/page.py": "from lib.more import offer\n\n\ndef render():\n    offer()\n\n\ndef serve():\n    render()\n",
    "tests/test_base.py": "from lib.base import quote\n\n\ndef test_quote():\n    quote()\n",
}


@pytest.mark.parametrize("budget", [256, 600, 2000, 8000])
def test_all_before_the_code_takes_at_most_a_tenth(repo, project, budget):
    repo.commit({f"services/a_long_folder_name/m{n}.py": shop.long_module(150) for n in range(12)})
    text = project.get_bundle("step the value", token_budget=budget).text
    assert len(text.partition("## ")[0].encode()) <= 4 * budget // 10
    assert "Next: " in text


def test_the_overview_has_the_likely_files_with_roles_and_the_coverage(repo, project):
    repo.commit({**shop.FILES, "shop/services/refunds.py": "def refund_order(order):\n    return order.paid\n"})
    page = project.get_bundle("refund_order should refund only paid orders")
    assert page.text.startswith(
        "Coverage, as an estimate: likely complete. Likely files:\nshop/services/refunds.py (service, "
    )
    assert page.data["candidate_paths"][0]["evidence"] == ["refund_order"]
    assert page.data["candidate_roles"]["service"] == ["shop/services/refunds.py"]
    assert "service" in page.data["architecture"]["covered_roles"]
    assert page.data["coverage"]["status"] == "likely_complete"
    assert page.data["impacts"][0]["origin"] == "selected_region"


def test_impact_has_callers_to_depth_three_overrides_and_tests(repo, project):
    repo.commit(CHAIN)
    page = project.get_bundle(symbols=["Base.price"])
    expected = "callers quote; depth 2 offer; depth 3 render; subclasses Gift.price; tests tests/test_base.py"
    assert f"Impact of Base.price: {expected}" in page.text
    assert page.data["impacts"][0]["upstream_files"] == ["lib/base.py", "lib/more.py", "lib/page.py"]


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("app/code/Acme/Shop/Controller/Pay.php", "entry point"),
        ("cmd/shop/main.go", "entry point"),
        ("src/components/Cart.vue", "view"),
        ("src/CartService.java", "service"),
        ("src/Contracts/Store.php", "contract"),
        ("shop/models.py", "model"),
        ("config/cache.php", "config"),
        ("shop/cart_test.go", "test"),
        ("docs/cart.md", "doc"),
        ("shop/cart.py", "code"),
    ],
)
def test_a_role_comes_from_common_conventions(path, role):
    assert role_of(path) == role


def test_an_outline_has_signatures_and_lines_but_no_bodies(repo, project):
    repo.commit(CHAIN)
    assert project.get_bundle(paths=["lib/base.py"], outline=True).text == (
        "## lib/base.py file=eb7f71e315ab\n1-3 class Base\n 2-3 def price(self)\n6-7 def quote()\n"
    )
    assert "## lib/page.py" in project.get_bundle(outline=True).text


@pytest.mark.parametrize(("files", "sign"), [(5, "f0.py: function_0 "), (100, "d1/: f1.py"), (400, "d1/ 100")])
def test_a_large_outline_gets_coarser_and_keeps_its_budget(repo, project, files, sign):
    repo.commit({f"d{n % 4}/f{n}.py": shop.long_module(10 if n < 5 else 1) for n in range(files)})
    text = project.get_bundle(outline=True, token_budget=256).text
    assert sign in text
    assert len(text.encode()) <= 1024


def test_the_outline_of_a_long_file_says_how_to_go_on(repo, project):
    repo.commit({"a.py": shop.long_module(100)})
    text = project.get_bundle(paths=["a.py"], outline=True, token_budget=256).text
    rest = project.get_bundle(paths=[text.split('"')[-2]], outline=True).text
    assert (text + rest).count("def function_") == 100


def test_explain_gives_each_signals_share(repo, project):
    repo.commit(shop.FILES)
    why = project.get_bundle("round_price rounds down", explain=True).text.partition("## Why")[2].splitlines()
    assert "shop/prices.py" in why[2]
    for line in why[3:5]:
        assert 90 <= sum(int(share.split()[-1].rstrip("%")) for share in line.split(", ")) <= 103


def test_a_task_that_the_repository_hardly_knows_is_not_called_complete(repo, project):
    repo.commit({**shop.FILES, "vendor/big.py": "x = 1\n"})
    page = project.get_bundle("add OAuth login with a Redis session store and return the token")
    assert "Weak match" in page.text
    assert page.data["coverage"]["status"] == "partial"
    warnings = project.get_bundle("round the price in big.py with FrobnicateWidget").data["warnings"]
    assert warnings == ["vendor/big.py was not searched (vendored).", "In no indexed file: FrobnicateWidget."]


def test_a_function_that_is_passed_as_a_value_has_a_caller(repo, project):
    repo.commit({"a.py": "def double(x): ...\n\n\ndef total(xs):\n    return sum(map(double, xs))\n"})
    assert "Impact of double: callers total." in project.get_bundle(symbols=["double"]).text
