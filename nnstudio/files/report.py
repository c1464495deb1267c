"""A report to hand in: one HTML file that needs no other, and runs no script."""

import base64
import html
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from nnstudio import __version__
from nnstudio.errors import InputError
from nnstudio.files.atomic import write_text
from nnstudio.files.tables.table import counted
from nnstudio.runs.command import command_for
from nnstudio.runs.run import Edit, Run

MOST_ROWS, MOST_COLUMNS = 200, 24

_STYLE = """
:root { color-scheme: only light }
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1f24; background: #fff;
       max-width: 60em; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }
h1 { margin-bottom: 0 } h1 + p { color: #626973; margin-top: .2em }
h2 { border-bottom: 1px solid #c9cdd3; margin-top: 1.4em; break-after: avoid }
p { white-space: pre-line; margin: .5em 0 }
pre { white-space: pre-wrap; background: #f1f2f4; padding: .6em }
img { width: 49%; max-height: 26em; object-fit: contain; vertical-align: top; margin-bottom: 1em }
table { display: inline-table; border-collapse: collapse; vertical-align: top;
        margin: 0 2.5em 1.2em 0; font-variant-numeric: tabular-nums }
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


def run_sections(run: Run) -> list[Section]:
    """The results of a run so far, and all that went into them."""
    experiment = run.experiment
    try:
        command = command_for(run)
        repeat: list[Part] = [Code(command.line), command.scope]
    except InputError as error:
        repeat = [str(error)]
    edits = [(edit.ticks, _in_words(edit, run)) for edit in run.edits]
    changes = f"Work is counted in ticks, of which this run has done {experiment.ticks:,}."
    return [
        Section("Metrics", list(_grids("", experiment.report()))),
        Section("Data", list(_data_notes(run))),
        Section("Settings", [_settings(run)]),
        Section("Live edits", [changes, Grid("", ("Tick", "Change"), edits)] if edits else []),
        Section("To repeat this run", repeat),
    ]


def _settings(run: Run) -> Grid:
    first, last = run.first_settings, run.experiment.settings
    columns = {"Value": last} if first == last else {"At the start": first, "At the end": last}
    rows = [
        [declared.label, *(_exact(getattr(settings, name)) for settings in columns.values())]
        for name, declared in last.declarations().items()
    ]
    return Grid("", ["Setting", *columns], rows)


def _data_notes(run: Run) -> Iterator[str]:
    if (data := run.experiment.data) is not None:
        features = counted(len(data.schema.features), "feature")
        yield f"{data.name}: {counted(len(data), 'row')}, {features}."
        yield from data.notes


def _in_words(edit: Edit, run: Run) -> str:
    declared, data = run.first_settings.declarations(), run.experiment.data
    words = [f"{declared[name].label} set to {_exact(new)}" for name, new in edit.settings.items()]
    if (stroke := edit.stroke) and data is not None:
        label = stroke.label
        act = "Erased" if label is None else f"Added class {data.schema.classes[label]}"
        words.append(f"{act} at ({stroke.x:.4g}, {stroke.y:.4g})")
    return "; ".join(words + ["Weights replaced"] * bool(edit.model))


def _exact(value: Any) -> str:
    """A setting, with all its digits."""
    if isinstance(value, tuple | list):
        return " ".join(map(str, value)) or "none"
    return _text(value) if isinstance(value, bool) else str(value)


def _grids(name: str, results: Mapping[str, Any]) -> Iterator[Grid]:
    """Tables for a command's JSON. Mappings with equal keys, as scores by class, share one."""
    plain, mappings, others = [], dict[tuple[str, ...], dict[str, Any]](), list[Grid]()
    for key, value in results.items():
        key = key.replace("_", " ")
        title = f"{name}: {key}" if name else key
        first = value[0] if isinstance(value, list | tuple) and value else None
        if isinstance(value, Mapping) and any(
            isinstance(v, Mapping | list) for v in value.values()
        ):
            others += _grids(title, value)
        elif isinstance(value, Mapping):
            mappings.setdefault(tuple(value), {})[key] = value
        elif isinstance(first, Mapping):
            others.append(Grid(title, list(first), [list(row.values()) for row in value]))
        elif key == "confusion" and (classes := list(results.get("recall", ()))):
            rows = [[true, *counts] for true, counts in zip(classes, value, strict=True)]
            others.append(Grid(title, ["true ↓, predicted →", *classes], rows))
        else:
            plain.append((key, value))
    if plain:
        yield Grid(name, (), plain)
    for keys, columns in mappings.items():
        rows = [[key, *(column[key] for column in columns.values())] for key in keys]
        yield Grid(name, ["", *columns], rows)
    yield from others


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        most = 3 if value and isinstance(value[0], list | tuple) else 12
        rest = [f"… ({len(value):,} in all)"] * (len(value) > most)
        return f"[{', '.join([*map(_text, value[:most]), *rest])}]"
    if value is None or value != value:
        return "–"
    return f"{value:.5g}" if isinstance(value, float) else str(value)


def _tag(name: str, content: Any) -> str:
    return f"<{name}>{html.escape(_text(content))}</{name}>"


def _markup(part: Part) -> str:
    if isinstance(part, Figure):
        source = "data:image/png;base64," + base64.b64encode(part.png).decode()
        return f'<img alt="{html.escape(part.title)}" src="{source}">'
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
    return "\n".join(["<table>", _tag("caption", caption), *rows, "</table>"])
