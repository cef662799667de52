"""`get_indexed_document` and `get_indexed_files`."""

from typing import TYPE_CHECKING, Any

from pydantic import Field

from weline_py.errors import ErrorCode, WelineError
from weline_py.tools.arguments import InRepository, ListOf
from weline_py.tools.calling import Answer, Caller
from weline_py.tools.toolbox import Tool, Toolbox

if TYPE_CHECKING:
    from weline_py.index import Index
    from weline_py.regions import Region, Source

_SHORTEST_HASH = 12


class DocumentArguments(InRepository):
    path: str = Field(description="A text file.")
    heading: str = Field("", max_length=500, description="Give only the section with this heading.")
    expected_hash: str = Field("", description="Refuse unless the file has this hash.")
    max_chars: int = Field(100_000, ge=128, le=100_000, description="The most characters to give, from 128 to 100000.")


class FilesArguments(InRepository):
    paths: ListOf[str] = Field(min_length=1, max_length=50, description="1 to 50 text files.")
    expected_hashes: dict[str, str] = Field({}, description="By path. Refuse unless the files have these hashes.")
    max_chars_per_file: int = Field(
        120_000, ge=128, le=524_288, description="The most characters of one file. Default: 120000."
    )
    max_total_chars: int = Field(
        400_000, ge=128, le=1_000_000, description="The most characters of all files. Default: 400000."
    )


def get_indexed_document(toolbox: Toolbox, caller: Caller, given: DocumentArguments) -> Answer:
    from weline_py.languages.names import Spelling, matching_symbols

    source = _source(
        toolbox.project(given, caller).index, given.path, given.expected_hash, ErrorCode.DOCUMENT_NOT_FOUND_OR_STALE
    )
    first = 1
    last = source.line_count
    if given.heading:
        sections = [symbol for symbol in source.outline.symbols if symbol.kind == "section"]
        matches = matching_symbols(Spelling.parse(given.heading), source.path, source.outline)
        named = [source.outline.symbols[at] for _, at in matches]
        found = [symbol for symbol in named if symbol.kind == "section"]
        if len(found) != 1:
            choices = "; ".join(source.handle(symbol) for symbol in (found or sections)[:30]) or "(it has no heading)"
            raise WelineError(
                ErrorCode.NOT_FOUND, f"heading names {len(found)} sections of {source.path}. Use one of: {choices}"
            )
        first = found[0].start_line
        last = found[0].end_line
    return _answer([_head(source, first, last, given.max_chars)], single=True)


def get_indexed_files(toolbox: Toolbox, caller: Caller, given: FilesArguments) -> Answer:
    index = toolbox.project(given, caller).index
    room = given.max_total_chars
    regions = []
    hashes = {index.policy.readable(path): wanted for path, wanted in given.expected_hashes.items()}
    for path in dict.fromkeys(map(index.policy.readable, given.paths)):
        source = _source(index, path, hashes.get(path, ""), ErrorCode.INDEXED_FILE_HASH_MISMATCH)
        regions.append(_head(source, 1, source.line_count, min(room, given.max_chars_per_file)))
        room -= len(regions[-1].content)
    return _answer(regions, single=False)


def _source(index: "Index", spelling: str, expected_hash: str, stale_code: str) -> "Source":
    from weline_py.regions import Source
    from weline_py.workspace.exclusions import is_binary

    path = index.policy.readable(spelling)
    data = index.read(path)
    if data is None or is_binary(data):
        raise WelineError(ErrorCode.NOT_FOUND, f"{spelling} is not a text file that may be shown. Check the path.")
    source = Source(path, data, index.outline_for(path, data))
    wanted = expected_hash.lower().removeprefix("sha256:")
    if wanted and not (len(wanted) >= _SHORTEST_HASH and source.sha256.startswith(wanted)):
        raise WelineError(stale_code, f"{path} has the hash {source.sha256}. Ask again without the expected hash.")
    return source


def _head(source: "Source", first: int, last: int, characters: int) -> "Region":
    """The lines, or as many of them as fit. What is cut has no digest."""
    from weline_py.regions import Region

    if not source.line_count:
        return Region(source.path, source.sha256, source.language, 1, 1, "", None, note="empty")
    region = source.lines_region(first, last)
    if len(region.content) <= characters:
        return region
    kept = region.content[:characters].rpartition("\n")[0] or region.content[:characters]
    end = first + kept.count("\n")
    note = f"cut short; it goes on to line {last}"
    return Region(source.path, source.sha256, source.language, first, end, kept, None, note=note)


def _answer(regions: list["Region"], *, single: bool) -> Answer:
    from weline_py.regions import render_regions

    files: list[dict[str, Any]] = [r.structured() | {"truncated": r.note.startswith("cut")} for r in regions]
    fields = files[0] if single else {"files": files}
    return Answer(render_regions(regions).lstrip("\n"), lambda: fields)


TOOLS = (
    Tool("get_indexed_document", "One document, or one section.", DocumentArguments, get_indexed_document, True),
    Tool("get_indexed_files", "Whole files, as they are on disk now.", FilesArguments, get_indexed_files, True),
)
