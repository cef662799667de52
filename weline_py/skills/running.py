"""Run the jobs that are due: analyses, and the writing of skills."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from weline_py.config import Settings
from weline_py.errors import WelineError
from weline_py.learning import jobs
from weline_py.learning.jobs import Job, LeaseLostError
from weline_py.learning.store import Store
from weline_py.redaction import redact

_log = logging.getLogger("weline")


@dataclass(frozen=True)
class Done:
    job: Job
    failed: bool
    note: str


def run_due(store: Store, settings: Settings, most: int) -> Iterator[Done]:
    for _ in range(most):
        if (job := jobs.claim(store, settings.scheduler)) is None:
            return
        with suppress(LeaseLostError):
            yield _run(store, settings, job, may_ask=True)


def publish_now(store: Store, settings: Settings, keys: list[str]) -> Iterator[Done]:
    """For a caller who waits, and so without a model."""
    for key in keys:
        if job := jobs.claim(store, settings.scheduler, key):
            with suppress(LeaseLostError):
                yield _run(store, settings, job, may_ask=False)


def _run(store: Store, settings: Settings, job: Job, *, may_ask: bool) -> Done:
    try:
        if job.kind == "analyse":
            from weline_py.learning.analysis import analyse

            return Done(job, False, analyse(store, settings, job))
        from weline_py.skills.publishing import publish

        before_call = partial(jobs.extend, store, job, settings.scheduler) if may_ask else None
        note = redact(publish(store, settings, job.project, job.subject, before_call))
        with jobs.finishing(store, job, note):
            return Done(job, False, note)
    except LeaseLostError:
        raise
    except Exception as error:
        _log.debug("%s failed", job.key, exc_info=True)
        reason = redact(str(error) if isinstance(error, WelineError) else f"{type(error).__name__}: {error}", 600)
    jobs.fail(store, job, settings.scheduler, reason)
    return Done(job, True, reason)
