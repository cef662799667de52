"""`learningd`."""

import argparse
import json
import logging
import sys
import time
from pathlib import Path

from weline_py.config import Settings, load_settings
from weline_py.debug_log import start_debug_log
from weline_py.errors import WelineError
from weline_py.platforms import current
from weline_py.version import VERSION
from weline_py.worker.loop import drain

_log = logging.getLogger("weline_py.cli.daemon")  # Hooks run this module as __main__.


def main() -> None:
    current.use_utf8()
    parser = argparse.ArgumentParser("learningd", description="Learn from the events that hooks have recorded.")
    modes = "once runs one job, and drain all that are due. run, the default, drains until you stop it."
    parser.add_argument("mode", nargs="?", choices=("once", "drain", "run"), default="run", help=modes)
    parser.add_argument("--max-jobs", type=int, default=100, help="the most jobs in one round; default: 100")
    parser.add_argument(
        "--config", type=Path, help="the config file; default: ~/.learning-mcp/config.yaml, if it exists"
    )
    parser.add_argument("--data-dir", type=Path, help="the data folder; default: ~/.learning-mcp")
    parser.add_argument("--version", action="version", version=VERSION)
    options = parser.parse_args()
    try:
        settings = load_settings(options.config, options.data_dir)
        if settings.debug_log:
            start_debug_log(settings.data_dir)
        while options.mode == "run":
            _round(settings, options.max_jobs, quiet=True)
            time.sleep(max(settings.scheduler.poll_interval.total_seconds(), 0.1))
        max_jobs = 1 if options.mode == "once" else options.max_jobs
        sys.exit(not _round(settings, max_jobs, quiet=False))
    except WelineError as error:
        sys.exit(f"ERROR {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _round(settings: Settings, most_jobs: int, *, quiet: bool) -> bool:
    """Prints one line of JSON."""
    try:
        done = drain(settings, most_jobs)
    except (WelineError, OSError) as error:
        _log.debug("A round of the worker failed", exc_info=True)
        print(f"ERROR {error}", file=sys.stderr, flush=True)
        return False
    jobs = [{"job": one.job.key, "failed": one.failed, "note": one.note} for one in done]
    _log.debug("The worker ran %d jobs: %s", len(jobs), jobs)
    if jobs or not quiet:
        print(json.dumps({"processed": len(jobs), "jobs": jobs}), flush=True)
    return True


if __name__ == "__main__":
    main()
