"""Facts that lessons cite. One never changes once it is stored."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, replace

from weline_py.errors import WelineError
from weline_py.learning.inbox import digest
from weline_py.learning.records import Evidence
from weline_py.learning.store import Store


def evidence_id(*sources: object) -> str:
    """The same sources give the same id, so nothing counts twice."""
    return "ev-" + digest(*sources)


def add(store: Store, evidence: Evidence) -> bool:
    return store.insert("evidence", **asdict(evidence) | {"data": json.dumps(evidence.data)})


def cite(store: Store, lesson_id: str, evidence_ids: Iterable[str]) -> int:
    """Returns how many were new to the lesson."""
    return sum(store.insert("citations", lesson=lesson_id, evidence=one) for one in evidence_ids)


def find(store: Store, project: str, wanted: str) -> Evidence | None:
    row = store.row("SELECT * FROM evidence WHERE id = ? AND project = ?", wanted, project)
    return _of_row(row) if row else None


def require(store: Store, project: str, wanted: str) -> Evidence:
    if found := find(store, project, wanted):
        return found
    raise WelineError("NOT_FOUND", f"This project has no evidence {wanted[:80]!r}. Leave it out, or correct the id.")


def cited_by(store: Store, lesson_id: str) -> list[Evidence]:
    sql = "SELECT evidence.* FROM citations JOIN evidence ON id = citations.evidence WHERE lesson = ? ORDER BY at, id"
    return list(map(_of_row, store.rows(sql, lesson_id)))


def _of_row(row: sqlite3.Row) -> Evidence:
    return replace(Evidence(*row), verified=bool(row["verified"]), data=json.loads(row["data"]))
