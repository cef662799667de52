"""Each signal decides a case that the others leave open."""

import pytest

from tests import shop
from tests.retrieval.pages import shown_lines, shown_paths
from weline_py.retrieval.ranking.task import Task

HANDLER = "def handle(request):\n    value = request.value\n    return value\n"
TWINS = {f"app/{name}.py": HANDLER for name in ("north", "south", "east", "west")}


def best(project, task):
    return project.get_bundle(task).data["candidate_paths"][0]["path"]


def test_a_file_that_similar_commits_changed_comes_first_although_it_lacks_the_words(repo, project):
    repo.commit(TWINS)
    for number, (name, subject) in enumerate([("south", "Speed up checkout"), ("west", "Log the login")] * 4):
        repo.commit({f"app/{name}.py": HANDLER + f"# {number % 2}{number}\n"}, subject)
    assert best(project, "checkout is slow") == "app/south.py"
    assert best(project, "login is slow") == "app/west.py"


def test_a_file_that_comes_back_has_its_commits_again(repo, project):
    repo.commit(TWINS)
    for number, (name, subject) in enumerate([("south", "Speed up checkout"), ("west", "Log the login")] * 4):
        repo.commit({f"app/{name}.py": HANDLER + f"# {number}\n"}, subject)
    (repo.root / "app/south.py").unlink()
    assert best(project, "login is slow") == "app/west.py"
    repo.write({"app/south.py": HANDLER})
    assert best(project, "checkout is slow") == "app/south.py"


@pytest.mark.parametrize(
    "task",
    [
        'It fails\n\nTraceback:\n  File "/srv/x/app/west.py", line 2, in handle\nKeyError: value',
        "handle the request value in app/west.py",
        "app.west.handle loses the request value",
    ],
)
def test_a_trace_a_path_or_a_module_picks_among_twins(repo, project, task):
    repo.commit(TWINS)
    assert best(project, task) == "app/west.py"


@pytest.mark.parametrize(
    ("task", "path"),
    [
        ("round the price to the nearest cent", "shop/prices.py"),
        ("test: the price is rounded to cents", "tests/test_prices.py"),
        ("docs: say in the README how a price is rounded", "README.md"),
        ("ci: run the workflow on python 3.13", ".github/workflows/ci.yml"),
    ],
)
def test_a_task_about_tests_docs_or_config_gets_those(repo, project, task, path):
    repo.commit({**shop.FILES, ".github/workflows/ci.yml": "jobs:\n  run:\n    python: '3.12'\n"})
    assert best(project, task) == path


def test_the_imports_and_a_sibling_implementation_come_with_the_likely_function(repo, project):
    store = (
        "import time\n\n\n"
        + shop.long_module(120)
        + "\n\nclass {0}Store:\n    def expire_entries(self):\n        return 1\n"
    )
    repo.commit({"redis.py": store.format("Redis"), "disk.py": store.format("Disk")})
    page = project.get_bundle("RedisStore.expire_entries should take a limit", token_budget=1500)
    whole = {region.get("target_ref") for region in page.data["regions"]}
    assert {"RedisStore.expire_entries", "DiskStore.expire_entries"} <= whole
    assert ("redis.py", 1) in shown_lines(page)
    assert shown_paths(page)[0] == "redis.py"


def test_a_task_of_common_words_alone_still_matches(repo, project):
    repo.commit({"a.py": "def make(): ...\n", "b.py": "x = 1\n"})
    assert best(project, "make it") == "a.py"


def test_a_task_is_read_for_names_paths_frames_and_quotations():
    task = Task.parse(
        'Cart::save drops `line_items` in src/Cart.php\n\nIt says "cannot save an empty cart".\n'
        "```\n    at save (/srv/web/cart.js:12:3)\n```"
    )
    assert {"Cart", "save", "line_items"} <= task.names.keys()
    assert ("cart", "save") in task.members
    assert "src/Cart.php" in task.paths
    assert task.frames[0][:3] == ("/srv/web/cart.js", 12, "save")
    assert b"cannot save an" in task.phrases


def test_each_file_and_line_that_a_task_names_is_shown(repo, project):
    handling = "def handle_error(error):\n    add_handling(error)\n"
    repo.commit(
        {**{f"errors/h{n}.py": handling for n in range(30)}, "订单.py": "x = 1\n", "a/b.py": shop.long_module(90)}
    )
    page = project.get_bundle("Add error handling to 订单.py and a/b.py:654", token_budget=500)
    assert {("订单.py", 1), ("a/b.py", 654)} <= set(shown_lines(page))


def test_a_request_for_a_test_gets_the_symbol_and_its_test(repo, project):
    repo.commit(shop.FILES)
    paths = shown_paths(project.get_bundle("Add a unit test for round_price with negative amounts"))
    assert paths[0] == "tests/test_prices.py"
    assert "shop/prices.py" in paths


def test_a_request_after_a_long_log_is_read(repo, project):
    repo.commit(shop.FILES)
    assert best(project, "a line of noise\n" * 2000 + "Please mend round_price") == "shop/prices.py"
