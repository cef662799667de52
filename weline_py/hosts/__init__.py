"""Set up Codex, Claude Code and Cursor, and check the set-up. One module a host."""
