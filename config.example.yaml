# Every setting, at its default. None is needed.
# Weline reads ~/.learning-mcp/config.yaml, or the file named by --config or LEARNING_MCP_CONFIG.
# Durations need a unit: ms, s, m, h or d. A value that is just ${NAME} is read from the environment.

# Indexes, journals and locks. --data-dir and LEARNING_MCP_DATA_DIR outrank it.
data_dir: ~/.learning-mcp

server:
  # text: only the text that a model reads. structured: JSON fields too.
  # auto: text for Codex and Claude Code, which hide the text when there is JSON; structured for all others.
  result_format: auto
  # Whether each answer asks the agent to start its reports with "Weline：".
  response_prefix: true
  # full adds tools for diagnostics. --profile and WELINE_MCP_TOOL_PROFILE outrank it.
  tool_profile: default

index:
  # Larger files are named as skipped. They can still be read by path, up to editing.max_file_bytes.
  max_file_bytes: 2097152
  # More to leave out, in .gitignore syntax. Put quotes around a pattern that starts with *.
  excluded_paths: []
  # How many of the latest commits help to rank files. 0 turns that off.
  history_commits: 5000
  # How long a search waits for a first build before it answers from what is ready.
  search_wait: 20s

editing:
  enabled: true
  # For this long, the same plan sent again is refused and not applied twice.
  ticket_ttl: 10m
  # How long an edit waits for another that holds one of its files.
  lock_timeout_ms: 30000
  # Limits of one plan.
  max_operations: 500
  max_files: 200
  max_file_bytes: 8388608
  max_total_bytes: 33554432
  # When not empty, plans may write only below these folders of a repository.
  allowed_roots: []
  # More paths that no plan may write, in .gitignore syntax.
  denied_paths: []
  # Edits can be rolled back until their journal is this old, or the journals of the work tree this large.
  journal_retention: 30d
  journal_max_bytes: 536870912
  # Commands to run after an edit; a failure rolls the edit back. They run code that an agent wrote,
  # outside the agent's sandbox, so each names its repository.
  checks: []
  # checks:
  #   - repository: ~/src/shop
  #     name: lint
  #     paths: ["*.py"]
  #     command: [ruff, check]
  #     timeout: 60s
