"""What each kind of document says of a heading."""

from typing import NamedTuple


class Heading(NamedTuple):
    title: str
    level: int
    first_line: int  # Before `title_line` when the heading has an overline.
    title_line: int
