"""Which language a file is written in."""

import re

_CODE_EXTENSIONS = {
    "python": "py pyi pyw",
    "javascript": "js jsx mjs cjs",
    "typescript": "ts mts cts",
    "tsx": "tsx",
    "php": "php phtml php5 php7 php8",
    "go": "go",
    "rust": "rs",
    "java": "java",
    "c": "c",
    "cpp": "cc cpp cxx c++ hh hpp hxx h++ ipp tpp tcc inl",
    "csharp": "cs csx",
    "ruby": "rb rake gemspec ru rbi jbuilder podspec",
    "kotlin": "kt kts",
    "swift": "swift",
    "bash": "sh bash",
    "vue": "vue",
    "svelte": "svelte",
}
_DOCUMENT_EXTENSIONS = {"markdown": "md markdown mdx mdc mdown", "rst": "rst rest"}
_FILE_NAMES = {
    "ruby": "Rakefile Gemfile Guardfile Vagrantfile Podfile Fastfile Brewfile Capfile",
    "python": "SConstruct SConscript",
    "bash": ".bashrc .bash_profile .bash_aliases .bash_logout .profile PKGBUILD",
}
_INTERPRETERS = {
    "python": "python pypy",
    "javascript": "node nodejs",
    "typescript": "deno bun tsx ts-node",
    "php": "php",
    "ruby": "ruby",
    "swift": "swift",
    "bash": "sh bash dash ash",
}

CODE_LANGUAGES: frozenset[str] = frozenset(_CODE_EXTENSIONS)


def _by_word(table: dict[str, str]) -> dict[str, str]:
    return {word: language for language, words in table.items() for word in words.split()}


_BY_EXTENSION = _by_word(_CODE_EXTENSIONS | _DOCUMENT_EXTENSIONS)
_BY_FILE_NAME = _by_word(_FILE_NAMES)
_BY_INTERPRETER = _by_word(_INTERPRETERS)

_SHEBANG = re.compile(rb"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:(?:-\S+|\w+=\S*)[ \t]+)*)?([a-z-]+)[\d.]*(?!\S)")
_ONLY_IN_CPP = re.compile(
    rb"^[ \t]*(?:namespace\b[\w: \t]*(?:\{|\r?$)|template[ \t]*<|using[ \t]+(?:namespace\b|\w+[ \t]*(?:=|::))"
    rb"|(?:enum[ \t]+)?class[ \t]+\w[\w \t]*(?:[:{;]|\r?$)|(?:public|protected|private):|#[ \t]*include[ \t]*<\w+>"
    rb"|struct[ \t]+\w+[ \t]*:|constexpr\b|virtual\b|(?:\w+[ \t]+){0,3}\w+::\w)",
    re.MULTILINE,
)
_DOCS_FOLDERS = frozenset({"doc", "docs"})
_PLAIN_TXT = ("requirements", "constraints", "cmakelists", "robots")


def language_of(path: str, data: bytes = b"") -> str:
    """The language of a file, or "text". `data` settles `.h` headers, and scripts without an extension."""
    *folders, name = path.split("/")
    if name in _BY_FILE_NAME:
        return _BY_FILE_NAME[name]
    stem, _, extension = name.lower().rpartition(".")
    if not stem:
        shebang = _SHEBANG.match(data, 0, 256)
        return _BY_INTERPRETER.get(shebang[1].decode(), "text") if shebang else "text"
    if extension == "h":
        return "cpp" if _ONLY_IN_CPP.search(data) else "c"
    if extension == "txt" and not _DOCS_FOLDERS.isdisjoint(folders) and not stem.startswith(_PLAIN_TXT):
        return "rst"
    return _BY_EXTENSION.get(extension, "text")
