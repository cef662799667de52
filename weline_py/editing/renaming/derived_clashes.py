"""Refuse a rename whose new name gives no derived name, or one that is taken."""

import re
from collections.abc import Iterator, Sequence

from weline_py.editing.failures import RefusalError
from weline_py.editing.renaming.rename_clashes import whole_word
from weline_py.errors import ErrorCode
from weline_py.graph import Occurrence
from weline_py.index import Index
from weline_py.languages import traits_of
from weline_py.languages.common.spellings import SpellingForm
from weline_py.languages.parsing import bare_code
from weline_py.regions import Source
from weline_py.syntax.model import Symbol


def refuse_derived_clashes(
    index: Index, source: Source, symbol: Symbol, new: str, places: Sequence[Occurrence]
) -> None:
    examples = {place.form: place for place in places if place.form}
    for form, place in examples.items():
        word = form.of(new)
        # A tag of one word may be HTML's own.
        is_lone_tag = form.style == "kebab" and "-" in form.of(symbol.name) and "-" not in word and new[0].isupper()
        if not word or is_lone_tag:
            message = (
                f"{place.path}:{place.line} has a name that is derived from `{symbol.name}`, and `{new}` gives none. "
                "Choose a name of the same form, or put that place in `exclude` and change it with replace_text."
            )
            raise RefusalError(ErrorCode.EDIT_NOT_APPLICABLE, message)
        if taken_in := next(_holders(index, source, symbol, form, word), None):
            raise RefusalError(
                ErrorCode.EDIT_RENAME_COLLISION, f"`{word}` is taken in {taken_in}. Choose another name."
            )


def _holders(index: Index, source: Source, symbol: Symbol, form: SpellingForm, word: str) -> Iterator[str]:
    """The files in which the symbol's class, or a Ruby subclass, has that name already."""
    if symbol.parent is None:
        return
    symbols = source.outline.symbols
    owner = symbols[symbol.parent]
    if form.prefix not in ("@", "$", "_"):
        is_generated = bool(form.prefix or form.suffix) or not traits_of(source.language).getters_stand_for_fields
        if is_generated and any(one.parent == symbol.parent and one.name == word and one != symbol for one in symbols):
            yield source.path
        return
    pattern = whole_word(word)
    if pattern.search(bare_code(source.language, source.data).code, owner.start_byte, owner.end_byte):
        yield source.path
    if form.prefix != "@":
        return
    subclass = re.compile(rb"class \S+ *< *(?:\w*::)*%b\b" % re.escape(owner.name.encode()))
    for path in index.files_with_word(owner.name):
        data = index.content(path) or b""
        if subclass.search(data) and pattern.search(bare_code(source.language, data).code):
            yield path
