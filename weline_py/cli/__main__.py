"""How hosts start a hook: by the interpreter, which needs no PATH."""

from weline_py.cli.main import main

main()
