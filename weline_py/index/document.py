"""One file in the form that the database stores."""

import marshal
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

import xxhash

from weline_py.index.chunks import chunk_file
from weline_py.index.compression import compress, decompress
from weline_py.index.packed_references import PackedReferences
from weline_py.languages import all_languages, is_code
from weline_py.syntax.model import Import, Outline, Symbol, from_rows
from weline_py.words.terms import terms_of, words_of

# The first letter of a token in the `names` table says what the file does with the name.
PATH_TERM = "p"
NAME_TERM = "n"
DEFINES = "d"
REFERS = {"call": "c", "inherit": "h", "import": "i", "use": "u"}


class SearchText(NamedTuple):
    """What the FTS tables are given. They keep no copy, so removing a file means making this again, exactly."""

    chunks: list[bytes]
    names: bytes
    trigrams: str


class Document(NamedTuple):
    language: str
    symbol_count: int
    chunk_count: int
    content: bytes
    outline: bytes
    chunks: bytes
    search: SearchText


def make_document(path: str, data: bytes, outline: Outline) -> Document:
    chunks, texts = chunk_file(data, outline)
    search = SearchText(texts, _name_tokens(path, outline), _trigram_text(path, data, outline))
    content = compress(data)
    return Document(outline.language, len(outline.symbols), len(chunks), content, _pack(outline), chunks.pack(), search)


def stored_search_text(path: str, content: bytes, packed_outline: bytes) -> SearchText:
    data = decompress(content)
    outline = unpack_outline(packed_outline)
    return SearchText(chunk_file(data, outline)[1], _name_tokens(path, outline), _trigram_text(path, data, outline))


@lru_cache(maxsize=1 << 14)
def name_token(relation: str, name: str) -> str:
    """Hashed, because a name may hold characters that a tokenizer splits at: `empty?`, `operator+`."""
    return relation + xxhash.xxh32_hexdigest(name.casefold().encode("utf-8", "replace"))


def _name_tokens(path: str, outline: Outline) -> bytes:
    names = {symbol.name for symbol in outline.symbols}
    referred = {(REFERS[kind], name) for name, kind, _ in outline.references}
    tokens = [name_token(DEFINES, name) for name in names]
    tokens += starmap(name_token, referred)
    groups = [_term_tokens(PATH_TERM, path), _term_tokens(NAME_TERM, " ".join(names)), " ".join(tokens).encode()]
    return b" ".join(groups)


def _term_tokens(relation: str, text: str) -> bytes:
    terms = set(terms_of(text.encode("utf-8", "replace")))
    return f" {relation}".encode().join([b"", *terms])


def _trigram_text(path: str, data: bytes, outline: Outline) -> str:
    words = dict.fromkeys([path, *[symbol.name for symbol in outline.symbols]])
    prose = b""
    if outline.language in all_languages() and not is_code(outline.language):
        prose = b" ".join(dict.fromkeys(words_of(data)))
    return " ".join([*words, prose.decode("utf-8", "replace")])


def _pack(outline: Outline) -> bytes:
    symbols = tuple(map(tuple, outline.symbols))
    imports = tuple(map(tuple, outline.imports))
    references = (len(outline.references), marshal.dumps(tuple(outline.references)))
    return compress(marshal.dumps((outline.language, outline.namespace, symbols, references, imports)))


def unpack_outline(blob: bytes) -> Outline:
    """A bundle unpacks dozens, so no row passes through Python code."""
    language, namespace, symbols, references, imports = marshal.loads(decompress(blob))
    packed = PackedReferences(*references)
    return Outline(language, namespace, from_rows(Symbol, symbols), packed, from_rows(Import, imports))


def rows_in(outline: Outline) -> int:
    """About 150 bytes of memory each."""
    return 10 + 3 * len(outline.symbols) + len(outline.references) + 2 * len(outline.imports)
