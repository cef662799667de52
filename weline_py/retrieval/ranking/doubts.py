"""What a ranking cannot show: its chances add up to 1 however little of the task the repository knows."""

import numpy as np

from weline_py.retrieval.ranking.query import Query
from weline_py.words.terms import whole_terms

_LEAST_HELD = 0.4
_MOST_REMARKS = 3


def is_weak_match(query: Query, files: list[int]) -> bool:
    """Whether each of these files lacks most of the first line. Chinese words that no file has do not count."""
    terms = {term.text: term for term in query.terms}
    held, total = np.zeros(len(files)), 0.0
    for text in query.task.title:
        if term := terms.get(text):
            total += term.file_idf
            held += term.file_idf * (np.isin(files, term.files) if len(term.files) else 1)
        elif text.isascii():
            total += query.idf(1)
    return bool(held.max() < _LEAST_HELD * total)


def remarks_on(query: Query) -> tuple[str, ...]:
    """On the files and names of the first line that the ranking cannot have found."""
    index, task, remarks = query.index, query.task, []
    for path in task.title_paths:
        if not index.paths_named(path.rpartition("/")[2]):
            skipped = [(other, why) for other, why in index.skipped().items() if f"/{other}".endswith(f"/{path}")]
            remarks += [f"{other} was not searched ({why})." for other, why in skipped[:1]]
            remarks += [f"No indexed file is named {path}."] * (not skipped and "/" in path)
    held = {term.text for term in query.terms}
    unknown = [name for name in task.title_names if not held.issuperset(whole_terms(name))]
    unknown = [name for name in unknown if not any(name in path for path in task.title_paths)][:_MOST_REMARKS]
    return (*remarks[:_MOST_REMARKS], *[f"In no indexed file: {', '.join(unknown)}."] * bool(unknown))
