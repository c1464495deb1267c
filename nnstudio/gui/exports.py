"""Take results away: pictures, curves, the command line and the report."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QWidget

from nnstudio.errors import InputError
from nnstudio.files.atomic import write_bytes
from nnstudio.files.csv_out import write_csv
from nnstudio.files.curves import Sheet, classic_sheet, plotted_sheet
from nnstudio.files.figures import FORMATS
from nnstudio.files.report import Figure, Section, write_report
from nnstudio.files.report_sections import run_sections
from nnstudio.gui.background import BackgroundJob
from nnstudio.gui.deck import Deck
from nnstudio.gui.documents import ask_where_to_save, page_name
from nnstudio.gui.page import Page
from nnstudio.gui.pictures import picture, plot_of, white_paper
from nnstudio.gui.pinned import pinned_section
from nnstudio.gui.widgets import Card
from nnstudio.runs.command import Command, command_for
from nnstudio.runs.run import Run


def fill_card_menu(menu: QMenu, card: Card) -> None:
    def save(kind: str, act: Callable[[Card, Path], None]) -> None:
        if path := ask_where(card, card.heading.text(), kind):
            act(card, path)

    menu.addAction("&Copy picture", partial(copy_picture, card))
    for kind, name in zip(FORMATS, ("&PNG", "&SVG", "P&DF"), strict=True):
        menu.addAction(f"Save as {name}…", partial(save, kind, save_picture))
    if plot_of(card):
        menu.addAction("Save &numbers as CSV…", partial(save, "csv", save_curve))


def fill_views_menu(menu: QMenu, page: Page) -> None:
    """A submenu for each card in sight."""
    for old in menu.findChildren(QMenu):
        old.deleteLater()
    menu.clear()
    for card in cards_of(page):
        fill_card_menu(menu.addMenu(card.heading.text().replace("&", "&&")), card)


def cards_of(page: Page) -> list[Card]:
    """Those in sight, in reading order."""
    cards = [card for card in page.findChildren(Card) if card.isVisibleTo(page)]
    corners = {card: card.mapTo(page, card.rect().topLeft()) for card in cards}
    return sorted(cards, key=lambda card: (corners[card].y(), corners[card].x()))


def _every_card(page: Page) -> Iterator[Card]:
    """Those behind others in a deck too, each in front for as long as it is looked at."""
    for card in cards_of(page):
        if not (deck := _above(card, Deck)):
            yield card
            continue
        for index, other in enumerate(deck.cards):
            if deck.bars[0].isTabEnabled(index):
                deck.turn_to(other)
                yield other
        deck.turn_to(card)


def ask_where(parent: QWidget, title: str, kind: str) -> Path | None:
    """The name is of the data or the page too, so that one piece of work keeps off another's."""
    if page := _page_of(parent):
        title = f"{page.experiment_type.command if page.data is None else page.data.name} {title}"
    name = "_".join("".join(c if c.isalnum() else " " for c in title.lower()).split()[:8])
    kinds = f"{kind.upper()} (*.{kind})"
    return ask_where_to_save(parent, f"Save as {kind.upper()}", Path(f"{name}.{kind}"), kinds)


def copy_picture(card: Card) -> None:
    def copy(image: QImage) -> None:
        QApplication.clipboard().setImage(image)
        _announce(card, "Copied the picture.")

    png = _capture(card, "png")
    BackgroundJob(card, "Drawing", lambda _: QImage.fromData(png()), copy, partial(_refuse, card))


def save_picture(card: Card, path: Path) -> None:
    """In the format that the file's ending names."""
    if (kind := path.suffix.lower().removeprefix(".")) not in FORMATS:
        _refuse(card, f"Cannot write {path}: a picture's name must end in .png, .svg or .pdf.")
        return
    content = _capture(card, kind)
    _write(card, path, lambda: write_bytes(path, content()))


def save_curve(card: Card, path: Path) -> None:
    def write(sheet: Sheet) -> None:
        _write(card, path, lambda: write_csv(path, *sheet))

    plot, page = plot_of(card), _page_of(card)
    assert plot
    if page:
        page.worker.ask(lambda run: classic_sheet(run.experiment, plot), write)
    else:
        write(plotted_sheet(plot))


def copy_command(page: Page) -> None:
    def find(run: Run) -> Command | str:
        try:
            return command_for(run)
        except InputError as error:  # raised in the worker, it would pause the training
            return str(error)

    def copy(command: Command | str) -> None:
        if isinstance(command, str):
            page.show_error(command)
        else:
            QApplication.clipboard().setText(command.line)
            _announce(page, f"Copied the command. {command.scope}")

    check_ready(page)
    page.worker.ask(find, copy)


def save_report(page: Page, path: Path, extra: Sequence[Section] = ()) -> None:
    """Figures and numbers are of one moment, even while training goes on. The `extra` sections,
    such as a student's answers, follow the figures."""

    def gather(run: Run) -> tuple[Any, str, str, list[Section]]:
        e = run.experiment
        title = page_name(e.command)
        if e.data is not None and e.data.name != title.lower():
            title += f": {e.data.name}"
        progress = f"{e.step_name.capitalize()} {e.step:,} of {e.steps:,}, seed {e.settings.seed}."
        return e.snapshot(), title, progress, run_sections(run, locked)

    def compose(gathered: Any) -> None:
        snapshot, title, progress, facts = gathered
        if page.worker.generation != generation:
            page.show_error("The run was replaced before its report was made. Ask for it again.")
            return
        with white_paper(page.redraw):
            page.draw(snapshot)
            message, _ = page.summarize(snapshot)
            pictures = [(card.heading.text(), picture(card, "png")) for card in _every_card(page)]
        pins = [*page.timeline.pins, *filter(None, [page.timeline.now()])]

        def write() -> None:
            figures = [Figure(name, png()) for name, png in pictures]
            result = Section("Result", [progress, message, *figures])
            write_report(path, title, [result, pinned_section(pins), *extra, *facts])

        _write(page, path, write)

    check_ready(page)
    generation, locked = page.worker.generation, page.fixed()
    page.worker.ask(gather, compose)


def check_ready(page: Page) -> None:
    if not page.current_frame:
        raise InputError("There is no run yet: it is still loading.")


def _capture(card: Card, kind: str) -> Callable[[], bytes]:
    if plot_of(card) or not (page := _page_of(card)):
        return picture(card, kind)
    with white_paper(page.redraw):
        return picture(card, kind)


def _write(owner: QWidget, path: Path, write: Callable[[], None]) -> None:
    BackgroundJob(
        owner,
        f"Writing {path.name}",
        lambda _: write(),
        lambda _: _announce(owner, f"Saved {path}"),
        partial(_refuse, owner),
    )


def _above(widget: QWidget | None, kind: Any) -> Any:
    while widget is not None and not isinstance(widget, kind):
        widget = widget.parentWidget()
    return widget


def _page_of(widget: QWidget) -> Page | None:
    return _above(widget, Page)


def _announce(widget: QWidget, news: str) -> None:
    _above(widget, QMainWindow).statusBar().showMessage(news)


def _refuse(widget: QWidget, message: str) -> None:
    """A card outside the pages has a window of its own to show the message in."""
    owner: Any = _page_of(widget) or widget.window()
    owner.show_error(message)
