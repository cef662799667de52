"""Read a shell command: its steps, what each runs, and whether its exit code can be believed."""

import os
import re

from weline_py.learning.launchers import after_options, program_name, without_launcher
from weline_py.learning.powershell import PowerShellScript, is_powershell
from weline_py.learning.shell import Script, SimpleCommand


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SETUP = _set("cd export source . set unset pushd nvm activate activate.ps1 set-executionpolicy")
_READERS = _set(
    "cat ls ll head tail wc grep egrep rg ag find fd tree pwd echo printf which type file stat du df nl sort uniq cut "
    "tr jq diff sed awk less more true false test [ date whoami uname printenv ps sleep basename dirname realpath exit "
    "command dir findstr where select-object where-object sort-object measure-object format-table format-list "
    "format-wide out-string out-host out-null convertfrom-json convertto-json test-path resolve-path split-path "
    "join-path get-item get-location get-date get-process get-filehash compare-object"
)
# PowerShell's names, in lower case, for what these programs do.
_CMDLETS = {
    "get-content": "cat",
    "gc": "cat",
    "get-childitem": "ls",
    "gci": "ls",
    "select-string": "grep",
    "sls": "grep",
    "select": "select-object",
    "get-command": "which",
    "write-output": "echo",
    "write-host": "echo",
    "start-sleep": "sleep",
    "tee-object": "tee",
    "set-location": "cd",
    "push-location": "pushd",
    "new-item": "mkdir",
    "copy-item": "cp",
    "move-item": "mv",
    "stop-process": "kill",
    "invoke-webrequest": "curl",
    "invoke-restmethod": "curl",
}
_GIT_READERS = _set("status diff log show blame grep ls-files ls-tree rev-parse describe shortlog cat-file")
_TASK_RUNNERS = _set(
    "npm make just task go cargo dotnet mvn gradle composer python php node deno sh bash swift mix rake rails bazel nx "
    "turbo vite next ng flutter dart sbt zig docker"
)
_FAMILIES = {"pnpm": "npm", "yarn": "npm", "bun": "npm", "mvnw": "mvn", "gradlew": "gradle", "gmake": "make"}
_PURPOSES = {
    "test": _set(
        "test tests pytest unittest jest vitest mocha phpunit pest rspec tox nox ctest nextest playwright "
        "invoke-pester vstest"
    ),
    "lint": _set(
        "lint check ruff flake8 eslint mypy pyright pylint clippy vet phpstan rubocop golangci-lint typecheck"
    ),
    "build": _set("build compile tsc make cmake ninja mvn gradle webpack msbuild"),
}
_NO_REAL_RUN = _set("--help -h --version --collect-only --co --dry-run --list --listTests --no-run --if-present")
_NO_MAKE_RUN = _set("-n --just-print -t -i")
_PACKAGE_VERBS = _set("install add i remove uninstall show clean")
_WRITING_OPTIONS = ("-i", "--in-place", "-delete", "-exec", "-o")
_GIT_OPTIONS = "-C -c --git-dir --work-tree --namespace --config-env"
SHELLS = _set("bash sh zsh dash ksh")
# Each with the option after which the rest of the line is its script.
_WINDOWS_SHELLS = {"powershell": r"-c(?:om\w*)?", "pwsh": r"-c(?:om\w*)?", "cmd": r"//?c"}
_COSMETIC = re.compile(r"-[qvxs]+|--(?:verbose|quiet|silent|(?:no-)?colou?r(?:=.*)?|tb=.*|no-header|)|-r[aA]")
_NEEDS_NO_QUOTES = re.compile(r"[\w@%+=:,./-]+")
_DEEPEST_SHELL = 10


class Step:
    """One simple command.

    `words` are as typed, without redirections, and `values` are the same words unquoted. `program` is what runs,
    behind any launcher, and `arguments` are its own, unquoted.
    """

    def __init__(self, source: SimpleCommand) -> None:
        self.source = source
        self.words = source.words
        self.values = source.values
        self.launched = without_launcher(source.values)  # The program as it was named, and all that follows.
        self.program = _program_named("".join(self.launched[:1]))
        self.arguments = self.launched[1:]
        if self.program == "npm" and self.arguments[:1] == ["run"]:
            self.arguments = self.arguments[1:]

    @property
    def operands(self) -> list[str]:
        return [word for word in self.arguments if not word.startswith("-")]

    @property
    def start(self) -> list[str]:
        """The unquoted words before its arguments: the launchers and the program."""
        return self.values[: len(self.values) - len(self.arguments)]

    @property
    def git_arguments(self) -> list[str]:
        """From the subcommand on."""
        return after_options(self.arguments, _GIT_OPTIONS)

    @property
    def script(self) -> str:
        """What a shell is given with `-c`."""
        if self.program in _WINDOWS_SHELLS:
            return self._windows_script()
        if self.program not in SHELLS:
            return ""
        rest = after_options(self.arguments, "-o -O -eo -euo")
        options = self.arguments[: len(self.arguments) - len(rest)]
        if rest and any(re.fullmatch(r"-[a-z]*c[a-z]*", option) for option in options):
            return rest[0]
        return ""

    def _windows_script(self) -> str:
        for at, word in enumerate(self.arguments):
            if word.lower() == "-file":
                break
            if re.fullmatch(_WINDOWS_SHELLS[self.program], word.lower()):
                return " ".join(self.arguments[at + 1 :])
        return ""

    @property
    def is_setup(self) -> bool:
        return not self.program or self.program in _SETUP

    @property
    def only_reads(self) -> bool:
        if self.program == "git":
            return not self.git_arguments or self.git_arguments[0] in _GIT_READERS
        if self.program in ("sed", "find", "sort", "awk"):
            return not any(word.startswith(_WRITING_OPTIONS) for word in self.arguments)
        return self.is_setup or self.program in _READERS

    @property
    def is_work(self) -> bool:
        """`tee` only copies the output of the step that does the work."""
        return not self.only_reads and self.program != "tee"

    @property
    def purpose(self) -> str:
        """test, lint, build, or "" for any other."""
        if self.only_reads or _NO_REAL_RUN.intersection(self.arguments):
            return ""
        if _PACKAGE_VERBS.intersection(self.operands[:1]):
            return ""
        if self.program in ("make", "just") and _NO_MAKE_RUN.intersection(self.arguments):
            return ""
        names = [self.program]
        if self.program in _TASK_RUNNERS:
            names += map(os.path.basename, self.operands[:2])
        elif self.program in ("powershell", "pwsh"):
            names += (program_name(word) for word in self.operands if word.endswith(".ps1"))
        parts = {part for name in names for part in (name, *re.split(r"[:._]", name))}
        return next((purpose for purpose, words in _PURPOSES.items() if parts & words), "")


class Command:
    def __init__(self, text: str, *, as_posix: bool = False) -> None:
        self.text = text.strip()
        self.is_powershell = not as_posix and is_powershell(self.text)
        self.steps: list[Step] = []
        self.substituted: list[Step] = []  # Those that run inside `$(…)` and the like.
        self.is_opaque = False
        self.writes = False
        self._read(self.text, self.steps, 0, is_for_windows=self.is_powershell)

    @property
    def only_reads(self) -> bool:
        if self.writes or self.is_opaque:
            return False
        return all(step.only_reads for step in (*self.steps, *self.substituted))

    @property
    def work(self) -> list[Step]:
        return [step for step in self.steps if step.is_work]

    @property
    def main(self) -> Step:
        return (self.work or self.steps or [Step(SimpleCommand())])[-1]

    def outcome(self, exit_code: int | None) -> str:
        """passed, failed or unknown. A pipe, `||` or `;` hides the exit code of the step that counts."""
        if exit_code is None or self._hides_exit_code():
            return "unknown"
        return "failed" if exit_code else "passed"

    def _hides_exit_code(self) -> bool:
        if self.is_opaque or not self.steps:
            return True
        if not self.work and any(step.is_work for step in self.substituted):
            return True
        has_pipefail = False
        has_worked = False
        for step in self.steps[:-1]:
            has_pipefail |= step.program == "set" and "pipefail" in step.values and "+o" not in step.values
            has_worked |= not step.only_reads
            joint = step.source.joint
            is_passed_on = joint == "&&" or (joint == "|" and has_pipefail) or (joint == ";" and not has_worked)
            if step.program == "exit" or not is_passed_on:
                return True
        return False

    def _read(self, text: str, steps: list[Step], depth: int, *, is_for_windows: bool) -> None:
        script = PowerShellScript(text) if is_for_windows else Script(text)
        self.is_opaque |= script.is_opaque
        for source in script.commands:
            self._add(source, steps, depth)
        for source in script.substituted:
            self._add(source, self.substituted, depth)

    def _add(self, source: SimpleCommand, steps: list[Step], depth: int) -> None:
        step = Step(source)
        self.writes |= source.writes_file
        count = len(steps)
        if step.script and depth < _DEEPEST_SHELL:
            self._read(step.script, steps, depth + 1, is_for_windows=step.program in _WINDOWS_SHELLS)
        if len(steps) == count:
            steps.append(step)
        else:
            steps[-1].source.joint = source.joint
            steps[-1].source.drops_output |= source.drops_output
            steps[-1].source.stdin += source.stdin


def essence(command: str) -> list[str]:
    """Its words, without those that change only how the output looks, and without needless quotes."""
    words: list[str] = []
    for step in Command(command).steps:
        if step.is_work or (step.is_setup and step.values not in ([], ["cd", "."])):
            if words:
                # In PowerShell, `&&` would become part of the assignment before it.
                follows_assignment = words[-1].startswith("$") and "=" in words[-1]
                words.append(";" if follows_assignment else "&&")
            words += _essential_words(step)
    return words


def is_cosmetic(word: str) -> bool:
    return bool(_COSMETIC.fullmatch(word))


def _essential_words(step: Step) -> list[str]:
    words = []
    for word, value in zip(step.words, step.values, strict=True):
        if is_cosmetic(value):
            continue
        if _NEEDS_NO_QUOTES.fullmatch(value):
            words.append(value)
        else:
            words.append(word)
    return words


def _program_named(path: str) -> str:
    name = program_name(path)
    # PowerShell's names are the same in any case.
    if name.lower() in _CMDLETS or ("-" in name and name[0].isupper()) or name.lower().endswith(".ps1"):
        name = _CMDLETS.get(name.lower(), name.lower())
    if name.startswith(("python", "pip", "php")):
        name = name.rstrip("0123456789.")
    return _FAMILIES.get(name, name)
