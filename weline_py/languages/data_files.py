"""JSON, YAML, TOML and XML, each by its own parser."""

import json
import re
import tomllib
from collections.abc import Callable
from xml.parsers import expat

from weline_py.syntax.checks.verdict import SyntaxFault, SyntaxVerdict

_EXTENSIONS = {
    "JSON": "json jsonc webmanifest ipynb",
    "YAML": "yaml yml",
    "TOML": "toml",
    "XML": "xml xsd xsl xslt svg plist csproj fsproj vbproj props targets resx xaml wsdl xlf xliff",
}
_ALLOWS_COMMENTS = re.compile(
    r"\.jsonc$|(?:^|/)(?:[jt]sconfig[^/]*|\.?devcontainer|\.eslintrc|\.babelrc|deno|turbo|api-extractor"
    r"|appsettings[^/]*|launchSettings|\.vscode/[^/]*)\.json$"
)
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")
_TEMPLATE_TAG = re.compile(rb"(?<!\$)\{\{|\{%|<%")
_TEMPLATE_FOLDER = re.compile(r"(?:^|/)_?templates?/")
_MAX_YAML_DEPTH = 1000  # The scanner takes time by the square of the depth.


def data_format(path: str) -> str | None:
    extension = path.lower().removesuffix(".dist").rpartition(".")[2]
    return next((kind for kind, extensions in _EXTENSIONS.items() if extension in extensions.split()), None)


def check_data(kind: str, path: str, old: bytes | None, new: bytes) -> SyntaxVerdict:
    """These parsers stop at the first error, so a file that had one cannot be judged."""
    parsers = _PARSERS[kind]
    if kind == "JSON" and _ALLOWS_COMMENTS.search(path):
        parsers = parsers[1:]
    try:
        if parsers[0](new) is None:
            return SyntaxVerdict()
        parser = next((parser for parser in parsers if not old or not old.strip() or parser(old) is None), None)
        if parser is None:
            return SyntaxVerdict(checked=False, note=f"not valid {kind} before the edit")
        fault = parser(new)
    except RecursionError:
        return SyntaxVerdict(checked=False, note="too deeply nested")
    if fault and _TEMPLATE_TAG.search(new) and _TEMPLATE_FOLDER.search(path):
        return SyntaxVerdict(checked=False, note="a template")
    if fault is None:
        return SyntaxVerdict()
    return SyntaxVerdict((SyntaxFault(fault.line, f"{fault.message} ({kind})"),))


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace")


def _json(data: bytes) -> SyntaxFault | None:
    try:
        json.loads(_text(data), parse_int=str)  # Python refuses very long integers, and JSON does not.
    except json.JSONDecodeError as error:
        return SyntaxFault(error.lineno, error.msg)
    return None


def _json_with_comments(data: bytes) -> SyntaxFault | None:
    text = _COMMENT.sub(lambda match: match[1] or " " + "\n" * match[0].count("\n"), _text(data))
    return _json(_TRAILING_COMMA.sub(lambda match: match[1] or "", text).encode())


def _yaml(data: bytes) -> SyntaxFault | None:
    """Events alone: no tag needs a constructor, and no alias is expanded."""
    import yaml

    anchors = set()
    depth = 0
    try:
        for event in yaml.parse(_text(data), getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_YAML_DEPTH:
                raise RecursionError
            if not isinstance(event, yaml.AliasEvent):
                anchors.add(getattr(event, "anchor", None))
            elif event.anchor not in anchors:
                line = event.start_mark.line + 1 if event.start_mark else 1
                return SyntaxFault(line, f"no anchor &{event.anchor}")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        return SyntaxFault(line, str(error.problem))
    except yaml.YAMLError as error:
        return SyntaxFault(1, str(error).splitlines()[0])
    return None


def _toml(data: bytes) -> SyntaxFault | None:
    try:
        tomllib.loads(_text(data))
    except ValueError as error:
        message, _, place = str(error).partition(" (at ")
        if line := re.match(r"line (\d+)", place):
            return SyntaxFault(int(line[1]), message)
        return SyntaxFault(data.count(b"\n") + 1, message)
    return None


def _xml(data: bytes) -> SyntaxFault | None:
    try:
        expat.ParserCreate().Parse(_text(data), True)
    except expat.ExpatError as error:
        return SyntaxFault(error.lineno, expat.ErrorString(error.code))
    return None


# Strictest first. The first that accepts the old file judges the new one.
_PARSERS: dict[str, list[Callable[[bytes], SyntaxFault | None]]] = {
    "JSON": [_json, _json_with_comments],
    "YAML": [_yaml],
    "TOML": [_toml],
    "XML": [_xml],
}
