"""One round of the worker: take in the events, drop the old ones, and run what is due."""

from weline_py.config import Settings
from weline_py.learning import events, jobs, lessons
from weline_py.learning.skill_jobs import enqueue_outdated
from weline_py.learning.store import open_store
from weline_py.skills.running import Done, run_due


def drain(settings: Settings, most_jobs: int) -> list[Done]:
    events.trim_inbox(settings.data_dir, settings.privacy.raw_retention)
    with open_store(settings.data_dir) as store:
        events.ingest(store)
        lessons.follow_vocabulary(store)
        jobs.enqueue_sessions(store, settings.scheduler)
        enqueue_outdated(store)
        done = list(run_due(store, settings, most_jobs))
        events.expire(store, settings.privacy.raw_retention)
    return done
