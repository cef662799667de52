"""The places of one word in one file, each with what the syntax says of it."""

from typing import TYPE_CHECKING, NamedTuple

from weline_py.graph.files import GraphFiles
from weline_py.languages import is_code
from weline_py.languages.common.values import WordPlace
from weline_py.syntax.sites.terms import Site
from weline_py.syntax.sites.words import find_word

if TYPE_CHECKING:
    from weline_py.syntax.sites.reader import Reader

# Past this many in one file, such as a table of data, they go by name.
_MAX_PLACES = 5000


class WordOffsets(NamedTuple):
    """For a caller that may need only some of the sites, since each takes a walk of the tree."""

    starts: list[int]
    length: int
    reader: "Reader | None"
    unparsed: Site

    def site_at(self, start: int) -> Site:
        return self.reader.site(start, start + self.length) if self.reader else self.unparsed


def find_places(files: GraphFiles, path: str, data: bytes, word: str, *, parse: bool) -> list[WordPlace]:
    found = find_offsets(files, path, data, word, parse=parse)
    places = []
    line = 1
    counted = 0
    for start in found.starts:
        line += data.count(b"\n", counted, start)
        counted = start
        places.append(WordPlace(line, start, start + found.length, found.site_at(start)))
    return places


def find_offsets(files: GraphFiles, path: str, data: bytes, word: str, *, parse: bool) -> WordOffsets:
    spelled = word.encode()
    offsets = find_word(data, spelled)
    if not is_code(files.language(path)):
        return WordOffsets(offsets, len(spelled), None, Site("text"))
    reader = None
    may_parse = parse and len(offsets) <= _MAX_PLACES
    if may_parse and spelled + b"$" in data:
        reader = files.reader(path, data)
        embedded = reader.embedded_names() if reader else []
        offsets = sorted({*offsets, *(start for start, end in embedded if data[start:end] == spelled)})
    elif may_parse and offsets:
        reader = files.reader_at(path, offsets, data)
    return WordOffsets(offsets, len(spelled), reader, Site("reference"))
