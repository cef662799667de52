"""The places of one word in one file, each with what the syntax says of it."""

from typing import NamedTuple

from weline_py.graph.files import Files
from weline_py.syntax.languages import CODE_LANGUAGES
from weline_py.syntax.sites.terms import Site
from weline_py.syntax.sites.words import find_word

# Past this many in one file, such as a table of data, they go by name.
_MAX_PLACES = 5000


class Place(NamedTuple):
    line: int
    start: int
    end: int
    site: Site


def find_places(files: Files, path: str, data: bytes, word: str, *, parse: bool) -> list[Place]:
    spelled = word.encode()
    offsets, language = find_word(data, spelled), files.language(path)
    is_code = language in CODE_LANGUAGES
    reader = files.reader(path, data) if parse and is_code and 0 < len(offsets) <= _MAX_PLACES else None
    places, line, counted = [], 1, 0
    for start in offsets:
        line, counted = line + data.count(b"\n", counted, start), start
        end = start + len(spelled)
        site = reader.site(start, end) if reader else Site("reference" if is_code else "text")
        places.append(Place(line, start, end, site))
    return places
