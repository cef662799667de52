# Sourced by the scripts here. `prepare [EXTRA]` makes $venv, and installs again when the pins have changed.
# All talk goes to stderr: stdout is a bundle or the MCP wire.

venv=${WELINE_VENV:-$root/.venv}

find_python() {
  for name in ${PYTHON:-} python3 python3.14 python3.13 python3.12 python3.11 python; do
    if "$name" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  echo "Weline needs Python 3.11 or later. Install it, or set PYTHON to its path." >&2
  return 1
}

prepare() {
  wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"
  stamp=$venv/.installed${1:+-$1}
  [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
  python=$(find_python)
  "$python" -I "$root/bin/_install.py" "$venv" "$stamp" "$wanted" "$root" "${1:-}" </dev/null >&2
}
