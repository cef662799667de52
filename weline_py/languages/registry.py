"""Find the languages, the language of a file, and a language's parts."""

import os
import re
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from weline_py.errors import ErrorCode, WelineError
from weline_py.languages.record import Language, Traits

TEXT = "text"
_PACKAGE = "weline_py.languages"
_SHEBANG = re.compile(rb"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:(?:-\S+|\w+=\S*)[ \t]+)*)?([a-z-]+)[\d.]*(?!\S)")
# From the user's settings, longest first. Like them, it holds for the whole process.
_configured: dict[str, str] = {}


@cache
def all_languages() -> Mapping[str, Language]:
    """Each under the name of its folder."""
    found = {}
    folder = os.path.dirname(__file__)
    for name in sorted(os.listdir(folder)):
        if name != "common" and os.path.isfile(os.path.join(folder, name, "__init__.py")):
            found[name] = import_module(f"{_PACKAGE}.{name}").LANGUAGE
    return found


def is_code(language: str) -> bool:
    record = all_languages().get(language)
    return record is not None and record.is_code


def is_program(language: str) -> bool:
    return is_code(language) and not traits_of(language).is_declarative


def title_of(language: str) -> str:
    """The language's name as people write it."""
    record = all_languages().get(language)
    return record.title if record else language


@cache
def family_of(language: str) -> str:
    """The same for all the languages that can call each other."""
    record = all_languages().get(language)
    if record and (record.family or record.base):
        return family_of(record.family or record.base)
    return language


@cache
def part(language: str, name: str) -> ModuleType | None:
    """The module `name` in a language's folder, or else in that of its base."""
    record = all_languages().get(language)
    if record is None:
        return None
    module = f"{_PACKAGE}.{language}.{name}"
    if find_spec(module):
        return import_module(module)
    return part(record.base, name)


@cache
def traits_of(language: str) -> Traits:
    module = part(language, "traits")
    traits: Traits = module.TRAITS if module else Traits()
    return traits


def configure_extensions(languages: Mapping[str, str]) -> None:
    """Takes the setting `index.languages`, which outranks what the languages say of themselves."""
    global _configured
    for extension, language in languages.items():
        if language != TEXT and language not in all_languages():
            choices = ", ".join([*all_languages(), TEXT])
            message = f"index.languages.{extension} is {language!r}, but must be one of {choices}."
            raise WelineError(ErrorCode.CONFIG_INVALID, message)
    _configured = dict(sorted(languages.items(), key=lambda item: -len(item[0])))


def configured_extensions() -> Mapping[str, str]:
    return _configured


def language_of(path: str, data: bytes = b"") -> str:
    """The language of a file, or "text". `data` settles a shared extension, and a script without one."""
    tables = _tables()
    name = path.rpartition("/")[2]
    for extension, language in _configured.items():
        if name.lower().endswith(f".{extension}"):
            return language
    if name in tables.by_file_name:
        return tables.by_file_name[name]
    stem, _, extension = name.lower().rpartition(".")
    if not stem:
        shebang = _SHEBANG.match(data, 0, 256)
        if not shebang:
            return TEXT
        return tables.by_interpreter.get(shebang[1].decode(), TEXT)
    for language, is_own in tables.tests.get(extension, ()):
        if is_own(path, data):
            return language
    return tables.by_extension.get(extension, TEXT)


class _Tables:
    def __init__(self) -> None:
        self.by_extension: dict[str, str] = {}
        self.by_file_name: dict[str, str] = {}
        self.by_interpreter: dict[str, str] = {}
        self.tests: dict[str, list[tuple[str, Callable[[str, bytes], bool]]]] = {}
        for name, language in all_languages().items():
            self.by_extension.update(dict.fromkeys(language.extensions, name))
            self.by_file_name.update(dict.fromkeys(language.file_names, name))
            self.by_interpreter.update(dict.fromkeys(language.interpreters, name))
            for extension, is_own in language.shared_extensions.items():
                self.tests.setdefault(extension, []).append((name, is_own))


@cache
def _tables() -> _Tables:
    return _Tables()
