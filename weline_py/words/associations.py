"""People ask in everyday words, and skills are described in terms of art."""

from collections.abc import Iterable

from weline_py.words.keywords import keywords

_ASSOCIATIONS = {
    "slow speed faster sluggish lag": "performance optimize profile",
    "ram oom leak": "memory profile",
    "bill spend money expensive cheaper": "cost",
    "endpoint route": "api rest",
    "crash broken flaky bug wrong": "debug",
    "attacker hack exploit": "security vulnerability",
    "password credential": "secret",
    "outage downtime": "incident",
    "column table row": "database schema",
    "tf": "terraform",
    "pod helm": "kubernetes",
    "pr": "review pull",
    "ship rollout": "deploy release",
    "chatbot": "llm rag",
    "split untangle": "refactor",
    "blind": "accessibility",
    "phone": "mobile responsive",
    "charge card checkout": "payment",
    "alert graph": "monitoring",
    "word docx": "document",
}
_BY_TERM = {term: keywords(terms) for words, terms in _ASSOCIATIONS.items() for term in keywords(words)}


def associated(terms: Iterable[str]) -> list[str]:
    return [other for term in terms for other in _BY_TERM.get(term, ())]
