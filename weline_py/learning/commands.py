"""Read a shell command: its steps, what each runs, and whether its exit code can be believed."""

import os
import re

_TOKEN = re.compile(
    r"""\d?[<>]+&?[\d-]?(?<![<>]\d)|&>>?|&&|\|\||\|&|[|;&\n()`]|#.*"""
    r"""|(?:'[^']*'|"(?:\\.|[^"\\])*+"|\\.|[^\s|;&()<>`'"\\])++|\S"""
)


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SETUP = _set("cd export source . set unset pushd nvm")
_READERS = _set(
    "cat ls ll head tail wc grep egrep rg ag find fd tree pwd echo printf which type file stat du df nl sort uniq cut "
    "tr jq diff sed awk less more true false test [ date whoami uname printenv ps sleep basename dirname realpath exit"
)
_GIT_READERS = _set("status diff log show blame grep ls-files ls-tree rev-parse describe shortlog cat-file")
_WRAPPERS = _set("env time timeout nice command exec npx bunx uvx xvfb-run sudo")
_RUNNERS = _set("uv poetry pipenv pdm hatch rye pixi conda bundle pnpm yarn npm composer")
_TASK_RUNNERS = _set(
    "npm make just task go cargo dotnet mvn gradle composer python php node deno sh bash swift mix rake rails bazel nx "
    "turbo vite next ng flutter dart sbt zig docker"
)
_FAMILIES = {"pnpm": "npm", "yarn": "npm", "bun": "npm", "mvnw": "mvn", "gradlew": "gradle", "gmake": "make"}
_PURPOSES = {
    "test": _set("test tests pytest unittest jest vitest mocha phpunit pest rspec tox nox ctest nextest playwright"),
    "lint": _set(
        "lint check ruff flake8 eslint mypy pyright pylint clippy vet phpstan rubocop golangci-lint typecheck"
    ),
    "build": _set("build compile tsc make cmake ninja mvn gradle webpack"),
}
_NO_REAL_RUN = _set("--help -h --version --collect-only --co --dry-run --list --listTests --no-run --if-present")


class Step:
    """One simple command. `words` are as typed, without redirections; `program` is what runs, behind any launcher."""

    def __init__(self, words: list[str]) -> None:
        self.words = words
        rest = _without_launcher(words)
        name = os.path.basename(rest[0].strip("'\"")) if rest else ""
        name = name.rstrip("0123456789.") if name.startswith(("python", "pip", "php")) else name
        self.program, self.arguments = _FAMILIES.get(name, name), rest[1:]
        if self.program == "npm" and self.arguments[:1] == ["run"]:
            self.arguments = self.arguments[1:]

    @property
    def is_setup(self) -> bool:
        return not self.program or self.program in _SETUP

    @property
    def only_reads(self) -> bool:
        if self.program == "git":
            words = self.arguments[2:] if self.arguments[:1] in (["-C"], ["-c"]) else self.arguments
            return next((word for word in words if not word.startswith("-")), "status") in _GIT_READERS
        writes = (
            ("-i", "--in-place", "-delete", "-exec", "-o") if self.program in ("sed", "find", "sort", "awk") else ()
        )
        return self.is_setup or (self.program in _READERS and not any(w.startswith(writes) for w in self.arguments))

    @property
    def purpose(self) -> str:
        """test, lint, build, or "" for any other."""
        if self.only_reads or _NO_REAL_RUN.intersection(self.arguments):
            return ""
        operands = [word for word in self.arguments if not word.startswith("-")]
        if operands[:1] and operands[0] in ("install", "add", "i", "remove", "uninstall", "show", "clean"):
            return ""
        if self.program in ("make", "just") and {"-n", "--just-print", "-t", "-i"}.intersection(self.arguments):
            return ""
        names = [self.program, *(os.path.basename(word) for word in operands[:2] if self.program in _TASK_RUNNERS)]
        parts = {part for name in names for part in (name, *name.replace(":", "_").replace(".", "_").split("_"))}
        return next((purpose for purpose, words in _PURPOSES.items() if parts & words), "")


class Command:
    def __init__(self, text: str) -> None:
        self.text = text.strip()
        self.steps: list[Step] = []
        self._joints: list[str] = []  # What follows each step.
        self._writes = self._is_opaque = False
        self._read(self.text)

    @property
    def only_reads(self) -> bool:
        return not self._writes and not self._is_opaque and all(step.only_reads for step in self.steps)

    @property
    def work(self) -> list[Step]:
        return [step for step in self.steps if not step.only_reads]

    @property
    def main(self) -> Step:
        return (self.work or self.steps or [Step([])])[-1]

    def outcome(self, exit_code: int | None) -> str:
        """passed, failed or unknown. A pipe, `||` or `;` hides the exit code of the step that counts."""
        if exit_code is None or self._is_opaque or not self.steps:
            return "unknown"
        has_pipefail = False
        for step, joint in zip(self.steps[:-1], self._joints, strict=False):
            has_pipefail |= step.words[0] == "set" and "pipefail" in step.words and "+o" not in step.words
            if step.program == "exit" or not (
                joint == "&&" or (joint == "|" and has_pipefail) or (joint in ";\n" and step.only_reads)
            ):
                return "unknown"
        if len(self.work) > 1 and ";" in self._joints[self.steps.index(self.work[0]) : -1]:
            return "unknown"
        return "failed" if exit_code else "passed"

    def _read(self, text: str) -> None:
        words: list[str] = []
        is_target = False
        for token in [*_TOKEN.findall(text.replace("\\\n", " ")), ";"]:
            if is_target:
                self._writes |= token != "/dev/null"
                is_target = False
            elif token in ("&&", "||", "|", "|&", ";", "\n", "&"):
                self._is_opaque |= token == "&"
                self._add(words, ";" if token == "\n" else token)
                words = []
            elif token in ("(", ")", "`", "'", '"', "!", "{", "if", "for", "while", "trap", "[…]") or token[:2] == "<<":
                self._is_opaque = True
            elif token.lstrip("0123456789&")[:1] in ("<", ">"):
                is_target = not token.lstrip("&").count("&")
            elif not token.startswith("#"):
                words.append(token)

    def _add(self, words: list[str], joint: str) -> None:
        step = Step(words)
        if step.program in ("bash", "sh", "zsh") and step.arguments[1:] and step.arguments[0] in ("-c", "-lc", "-ec"):
            script = step.arguments[1]
            self._read(script[1:-1] if script[0] in "'\"" else script)
            self._joints[-1:] = [joint]
        elif words:
            self.steps.append(step)
            self._joints.append(joint)


def essence(command: str) -> list[str]:
    """Its words, without those that change only how the output looks."""
    words: list[str] = []
    for step in Command(command).steps:
        if (step.is_setup and step.words != ["cd", "."]) or not step.only_reads:
            words += ["&&"] * bool(words) + [word for word in step.words if not is_cosmetic(word)]
    return words


def is_cosmetic(word: str) -> bool:
    return bool(
        re.fullmatch(r"-[qvxs]+|--(?:verbose|quiet|silent|(?:no-)?colou?r(?:=.*)?|tb=.*|no-header|)|-r[aA]", word)
    )


def _without_launcher(words: list[str]) -> list[str]:
    """`X=1 uv run python -m pytest -q` is `pytest -q`."""
    while words:
        name, second = os.path.basename(words[0]), "".join(words[1:2])
        if ("=" in name or "=" in words[0]) and words[0].partition("=")[0].isidentifier():
            words = words[1:]
        elif name in _WRAPPERS:
            words = words[1:]
            while words and (words[0].startswith("-") or words[0][0].isdigit()):
                words = words[1:]
        elif (name.startswith("python") and second == "-m") or (name == "uv" and second == "pip"):
            words = words[2 if second == "-m" else 1 :]
        elif name in _RUNNERS and (second in ("exec", "dlx") or (second == "run" and name not in ("npm", *_FAMILIES))):
            words = words[2:]
        elif name == "docker" and words[1:3] in (["compose", "exec"], ["compose", "run"]):
            words = words[4 + sum(word.startswith("-") for word in words[3:5]) :]
        else:
            break
    return words
