"""One table of tools. MCP, the CLI, the Python API, `schemas/` and the reference all come from it."""
