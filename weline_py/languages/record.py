"""What a language says of itself as plain data."""

from collections.abc import Callable, Mapping
from typing import NamedTuple


class Language(NamedTuple):
    """`LANGUAGE` in a folder's `__init__.py`. Every one is loaded to name a file's language, so it imports little."""

    title: str
    extensions: tuple[str, ...]
    file_names: tuple[str, ...] = ()
    interpreters: tuple[str, ...] = ()  # As a shebang names them, without a version.
    # Extensions that are its own only if a test of the path and the bytes says so.
    shared_extensions: Mapping[str, Callable[[str, bytes], bool]] = {}
    base: str = ""  # The language whose parts stand in for those that this one lacks.
    family: str = ""  # A language that it can call, and be called by. Its base is one without saying.
    is_code: bool = True  # Else it is a kind of document, and has `headings` in the place of `grammar`.


class Traits(NamedTuple):
    """`TRAITS` in the part `traits`: where generic code must treat a language differently."""

    # Names.
    handle_separator: str = "."
    name_pattern: str = r"[#$@]{0,2}(?:[^\W\d]|\$)[\w$]*[?!=]?"
    variable_sigil: str = ""  # Written before a variable's name, yet no part of the symbol's.
    ignores_case: bool = False  # In the names of types and functions.
    exports_by_capital: bool = False
    getters_stand_for_fields: bool = False  # Other languages of its family read `getTotal()` as `total`.
    parameter_names_come_first: bool = False  # As in `total int`.
    # Layout.
    nests_by_indentation: bool = False
    block_openers: tuple[bytes, ...] = ()  # A line that starts with one needs deeper lines below it.
    has_docstrings: bool = False
    blank_lines_between_definitions: int = 1
    has_test_callbacks: bool = False  # An indented symbol without a parent is a helper inside a test's callback.
    # What a name means does not depend on the other methods of the file's classes, so a reader may skip those.
    has_independent_methods: bool = False
    # Files.
    is_declarative: bool = False  # Styles, schemas or settings: it has an outline, but is no program's logic.
    is_component: bool = False  # A template around a script, whose top level the template sees.
    fragment_prefix: bytes = b""  # What makes a file of a few definitions that were cut from one.
    fragment_extension: str = ""
    imports_folders: bool = False  # An import names a folder, and gets all its files.
    imports_by_alias: bool = False  # A config or a manifest can give a file any other name.
    namespace_is_folder: bool = False
    module_files: tuple[str, ...] = ()  # Where the module `a/b` of a dotted name may be, such as `{}.ext`.
