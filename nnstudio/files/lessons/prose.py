"""A lesson's text: plain paragraphs, with LaTeX between dollar signs."""

import re
from typing import Literal, NamedTuple

LONGEST_FORMULA = 400
_FORMULA = re.compile(r"(?<!\\)\$\$([^$]+)\$\$|(?<!\\)\$([^$]+)\$")


class Piece(NamedTuple):
    kind: Literal["text", "inline", "display"]
    content: str


def paragraphs(prose: str) -> list[list[Piece]]:
    """An empty line ends a paragraph, and a displayed formula is a paragraph of its own."""
    found: list[list[Piece]] = []
    for block in re.split(r"\n\s*\n", prose):
        found.append([])
        for index, content in enumerate(_FORMULA.split(" ".join(block.split()))):
            if not content:
                continue
            if index % 3 == 0:
                found[-1].append(_text(content if found[-1] else content.lstrip()))
            elif len(content) > LONGEST_FORMULA:
                raise ValueError(f"has a formula of more than {LONGEST_FORMULA} characters")
            elif index % 3 == 1:
                found += [[Piece("display", content)], []]
            else:
                found[-1].append(Piece("inline", content))
    return [pieces for pieces in found if any(piece.content for piece in pieces)]


def _text(content: str) -> Piece:
    if re.search(r"(?<!\\)\$", content):
        raise ValueError(r"has a $ without its partner. For a dollar sign, write \$")
    return Piece("text", content.replace(r"\$", "$"))
