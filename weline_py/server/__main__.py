"""`python -m weline_py.server`: hosts are given this, since it needs nothing on their PATH."""

from weline_py.server.main import main

main()
