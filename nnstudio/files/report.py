"""A report to hand in: one HTML file that needs no other, and runs no script."""

import base64
import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from nnstudio import __version__
from nnstudio.files.atomic import write_text

MOST_ROWS, MOST_COLUMNS = 200, 24
PNG_SCALE = 3  # a figure's pixels for each one of the page
_SHORT_TABLE = 12  # rows; longer tables stand alone, and may break across printed pages

_STYLE = """
:root { color-scheme: only light }
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1f24; background: #fff;
       max-width: 60em; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }
h1 { margin-bottom: 0 } h1 + p { color: #626973; margin-top: .2em }
h2 { border-bottom: 1px solid #c9cdd3; margin-top: 1.4em; break-after: avoid }
p { white-space: pre-line; margin: .5em 0 }
pre { white-space: pre-wrap; background: #f1f2f4; padding: .6em }
img { max-width: 49%; vertical-align: top; margin: .5em 0 }
table { border-collapse: collapse; margin: 0 2.5em 1.2em 0; font-variant-numeric: tabular-nums }
table.short { display: inline-table; vertical-align: top }
caption { text-align: left; font-weight: bold; white-space: nowrap }
th, td { text-align: left; padding: .15em 1em .15em 0; border-bottom: 1px solid #e3e5e8 }
th { color: #626973; font-weight: normal } tr { break-inside: avoid }
"""


@dataclass(frozen=True)
class Grid:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Figure:
    title: str
    png: bytes


@dataclass(frozen=True)
class Code:
    text: str


Part = str | Grid | Figure | Code  # a str is a paragraph


@dataclass(frozen=True)
class Section:
    """Every text in it is shown as it is, never as markup. An empty section is left out."""

    title: str
    parts: Sequence[Part]


def write_report(path: Path, title: str, sections: Iterable[Section]) -> None:
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        _tag("title", title),
        f"<style>{_STYLE}</style>",
        _tag("h1", title),
        _tag("p", f"{datetime.now():%Y-%m-%d %H:%M}, nnstudio {__version__}"),
    ]
    for section in sections:
        if section.parts:
            lines += [_tag("h2", section.title), *map(_markup, section.parts)]
    write_text(path, "\n".join([*lines, "</html>\n"]))


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        rest = [f"… ({len(value):,} in all)"] * (len(value) > MOST_COLUMNS)
        return ", ".join([*map(_text, value[:MOST_COLUMNS]), *rest])
    if value is None or value != value:
        return "–"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _tag(name: str, content: Any) -> str:
    return f"<{name}>{html.escape(_text(content))}</{name}>"


def _markup(part: Part) -> str:
    if isinstance(part, Figure):
        source = "data:image/png;base64," + base64.b64encode(part.png).decode()
        width = int.from_bytes(part.png[16:20], "big") // PNG_SCALE  # from the PNG's header
        return f'<img alt="{html.escape(part.title)}" style="width: {width}px" src="{source}">'
    if isinstance(part, Grid):
        return _table(part)
    return _tag("pre", part.text) if isinstance(part, Code) else _tag("p", part)


def _table(grid: Grid) -> str:
    def row(cell: str, values: Sequence[Any]) -> str:
        return "<tr>" + "".join(_tag(cell, value) for value in values[:MOST_COLUMNS]) + "</tr>"

    caption = grid.caption
    if len(grid.rows) > MOST_ROWS or len(grid.header) > MOST_COLUMNS:
        caption += f" (the start of {len(grid.rows):,} rows and {len(grid.header):,} columns)"
    rows = [row("th", grid.header), *(row("td", values) for values in grid.rows[:MOST_ROWS])]
    start = '<table class="short">' if len(grid.rows) <= _SHORT_TABLE else "<table>"
    return "\n".join([start, _tag("caption", caption), *rows, "</table>"])
