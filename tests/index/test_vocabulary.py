import random
from contextlib import closing

from weline_py.index import Index, vocabulary


def test_every_word_around_a_fragment_is_found(repo, settings, monkeypatch):
    monkeypatch.setattr(vocabulary, "_WORDS_AT_ONCE", 7)
    rng = random.Random(0)
    # No English suffix has these letters, so each word is its own term.
    words = sorted({"".join(rng.choices("bkqxzé", k=rng.randint(7, 12))) for _ in range(200)})
    repo.write({"words.txt": "\n".join(words)})
    with closing(Index(repo.workspace, settings)) as index:
        index.refresh()
        for word in words:
            for fragment in (word[:5], word[1:6], word[-5:]):
                assert index.vocabulary.words_around(fragment) == [one for one in words if fragment in one]
        assert index.vocabulary.words_around("missing") == []


def test_an_index_without_long_words_has_none_around_a_fragment(repo, settings):
    repo.write({"a.txt": "short"})
    with closing(Index(repo.workspace, settings)) as index:
        index.refresh()
        assert index.vocabulary.words_around("short") == []
