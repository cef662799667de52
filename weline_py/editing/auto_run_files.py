"""Files that tools run without asking. A plan may write them, and its answer says so."""

import re
from collections.abc import Iterator, Sequence

from weline_py.editing.changes import Change

_RUN_BY = {
    "git, at its hooks": r"(?:\.husky|\.githooks|\.git-hooks|\.lefthook)/.*|\.huskyrc.*|\.pre-commit-config\.ya?ml"
    r"|\.?lefthook(?:-local)?\.\w+|\.lintstagedrc.*|lint-staged\.config\.\w+|\.overcommit\.yml",
    "an editor": r"\.vscode/(?:tasks|launch)\.json|[^/]+\.code-workspace|\.zed/tasks\.json|\.devcontainer(?:/.*|\.json)"
    r"|\.idea/(?:startup|watcherTasks)\.xml|\.exrc|\.nvim\.lua|\.dir-locals\.el",
    "CI": r"\.github/(?:workflows|actions)/.*|\.gitlab-ci\.yml|\.circleci/.*|Jenkinsfile|azure-pipelines\.yml",
    "a shell": r"\.(?:bashrc|bash_profile|bash_login|profile|zshrc|zshenv|zprofile)|\.?mise(?:\.local)?\.toml"
    r"|\.config/fish/.*\.fish",
    "a package manager": r"\.pnpmfile\.c?js|\.yarnrc(?:\.yml)?|\.cargo/config(?:\.toml)?",
    "Python, at its start": r"(?:site|user)customize\.py",
}
_PATTERNS = {runner: re.compile(rf"(?:^|/)(?:{paths})$", re.IGNORECASE) for runner, paths in _RUN_BY.items()}
_INSTALL_SCRIPT = re.compile(rb'"(?:(?:pre|post)?install|prepare|p(?:re|ost)-\w+-cmd)"\s*:\s*(?:"[^\n]*"|\[[^]]*)')


def unasked_run_notes(changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        if runner := _runner(change):
            yield f"{change.path} is run unasked by {runner}, outside any sandbox."


def _runner(change: Change) -> str:
    if change.after is None:
        return ""
    if change.path.rpartition("/")[2] in ("package.json", "composer.json"):
        before = _INSTALL_SCRIPT.findall(change.before.data) if change.before else []
        is_new = not set(_INSTALL_SCRIPT.findall(change.after.data)) <= set(before)
        if is_new:
            return "a package manager, for its install script"
        return ""
    return next((runner for runner, pattern in _PATTERNS.items() if pattern.search(change.path)), "")
