import pytest

from tests import shop
from tests.retrieval.pages import follow, shown_lines, shown_paths


@pytest.mark.parametrize("text", ["ound_pri", "* 100) / 1", '"a discount', "percent) / 100", "e", "(", "订单"])
def test_search_finds_what_git_grep_finds(repo, project, text):
    repo.commit({**shop.FILES, "说明.txt": "创建订单时\n"})
    rows = [row.split("\0") for row in repo.git("grep", "-znF", "-e", text).splitlines()]
    assert {(path, int(line)) for path, line, _ in rows} <= shown_lines(*follow(project, search=[text]))


@pytest.mark.parametrize("text", ['" OR x', "NEAR(a b)", "a* AND", "'; DROP TABLE files; --", ".*", "\0x"])
def test_query_syntax_is_only_text(repo, project, text):
    repo.commit(shop.FILES)
    assert "no match" in project.get_bundle(task=text, search=[text]).text


def test_a_text_over_two_lines_matches_either_line_ending(repo, project):
    repo.commit({"a.txt": "one\r\ntwo\r\n", "b.txt": "one\ntwo\n"})
    assert project.get_bundle(search=["one\ntwo"]).text.startswith('"one\\ntwo": 2 matches in 2 files, all shown.')


def test_paths_confine_a_search_and_are_not_shown_whole(repo, project):
    repo.commit(shop.FILES)
    page = project.get_bundle(search=["floor"], paths=["shop/prices.py", "shop/cart.py"])
    assert shown_paths(page) == ["shop/prices.py"]
    assert ("shop/prices.py", 13) not in shown_lines(page)


def test_a_match_in_a_very_long_line_comes_as_an_excerpt(repo, project):
    repo.commit({"data.txt": "é" * 20_000 + "needle" + "é" * 20_000 + "\n"})
    text = project.get_bundle(search=["needle"]).text
    assert "éneedleé" in text
    assert "\ufffd" not in text
    assert len(text.encode()) < 700


def test_secrets_are_never_searched(repo, project):
    repo.commit({".env": "TOKEN=hunter2\n", "key.txt": "-----BEGIN PRIVATE KEY-----\nhunter2\n"})
    text = project.get_bundle(search=["hunter2"]).text
    assert "no match" in text
    assert ".env" not in text


def test_caps_narrow_only_when_given_and_next_fetches_the_rest(repo, project):
    repo.commit({name: shop.long_module(6) for name in ("a.py", "b.py")})
    assert len(project.get_bundle(search=["def function"]).data["regions"]) == 12
    assert len(project.get_bundle(search=["def function"], max_regions=5).data["regions"]) == 5
    pages = follow(project, search=["def function"], max_chunks_per_file=2)
    assert [region["path"] for region in pages[0].data["regions"]] == ["a.py", "a.py", "b.py", "b.py"]
    assert {(name, 1 + 10 * n) for name in ("a.py", "b.py") for n in range(6)} <= shown_lines(*pages)
