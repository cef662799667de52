"""Code in which a mark before each word says what the graph must make of it.

★ the symbol that is asked about    ✓ a certain use    ≈ a use by name only    ¶ a mention
A word without a mark must not be listed at all.
"""

import re
from textwrap import dedent

from weline_py.graph import Graph, rename_text

MARKS = re.compile("[★✓≈¶]")


def tidy(files):
    return {path: dedent(text).lstrip("\n") for path, text in files.items()}


class Code:
    def __init__(self, repo, index):
        self.repo, self.index, self.graph = repo, index, Graph(index)

    def write(self, files):
        """Returns the symbol that has the star, if one does."""
        files = tidy(files)
        self.repo.write({path: MARKS.sub("", text) for path, text in files.items()})
        self.index.refresh()
        for path, text in files.items():
            if "★" in text:
                before, after = text.split("★")
                place = path, len(MARKS.sub("", before).encode())
                named = self.index.definitions(re.match(r"\w+", after)[0])
                return next(found for found in named if (found.path, found.symbol.name_byte) == place)
        return None

    def check(self, files):
        uses = self.graph.uses([self.write(files)])

        def marked(occurrence, word):
            return ("✓" if occurrence.certain else "¶" if occurrence.is_mention else "≈") + word

        for path, text in tidy(files).items():
            lines = zip(self._rewritten(path, uses, marked).split("\n"), text.split("\n"), strict=True)
            for found, expected in lines:
                assert found == expected.replace("★", "✓"), f"{path}: found `{found}`, expected `{expected}`"

    def renamed(self, files, new_name):
        uses = self.graph.uses([self.write(files)])

        def replaced(occurrence, word):
            return rename_text(occurrence, word, new_name) if occurrence.certain and not occurrence.aliased else word

        return {path: self._rewritten(path, uses, replaced) for path in files}

    def _rewritten(self, path, uses, replacement):
        data = bytearray(self.repo.read(path))
        for occurrence in reversed(uses.occurrences):
            if occurrence.path == path:
                span = slice(occurrence.start_byte, occurrence.end_byte)
                data[span] = replacement(occurrence, data[span].decode()).encode()
        return data.decode()
