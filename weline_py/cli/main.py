"""`learningctl`."""

import os


def main() -> None:
    # The matrices are tiny, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from weline_py.cli.app import app

    app(prog_name="learningctl")
