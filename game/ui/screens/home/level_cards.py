"""Levels on the home screen, drawn as cards."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from game.ui.gui import Control, Gui
from game.ui.keys import Key
from game.ui.layout import columns, inset, take_bottom, take_left, take_top
from game.ui.library.resuming import steps_of
from game.ui.screens.home.cards import Card
from game.ui.theme import BODY, CONTROL_RADIUS, GAP, RADIUS, SMALL, TINY, mix
from game.ui.thumbnails import Thumbnails
from game.ui.widgets.buttons import button

_CARD_HEIGHT, _THUMBNAIL_WIDTH, _NARROWEST_CARD = 88, 112, 300
OnCard = Callable[[Card], object]


class LevelCards:
    """Each method takes its room from the top of `rest`."""

    def __init__(self, gui: Gui, more: OnCard) -> None:
        self._gui, self._more, self._thumbnails = gui, more, Thumbnails()

    def heading(self, rest: FRect, title: str) -> None:
        canvas = self._gui.canvas
        canvas.text(title, take_top(rest, 26, 4).midleft, SMALL + 1, canvas.theme.muted, "Semibold")

    def fold(self, rest: FRect, title: str, note: str, is_open: bool, unfold: Callable[[], object]) -> None:
        gui, canvas, theme = self._gui, self._gui.canvas, self._gui.canvas.theme
        row, name = take_top(rest, 34, 5), f"chapter {title}"
        hovered = gui.add(Control(name, row, unfold))
        if hovered or not is_open:
            canvas.box(row, theme.raised if hovered else theme.panel, CONTROL_RADIUS)
        canvas.icon("chevron", (row.x + 18, row.centery), 13, theme.muted, 180 if is_open else 90)
        canvas.text(title, (row.x + 36, row.centery), BODY + 2, weight="Semibold", width=row.w - 140)
        canvas.text(note, (row.right - 14, row.centery), SMALL, theme.muted, anchor="midright")
        gui.ring(name, row)

    def grid(self, rest: FRect, cards: Sequence[Card], choose: OnCard) -> None:
        across = max(int(rest.w // _NARROWEST_CARD), 1)
        for start in range(0, len(cards), across):
            places = columns(take_top(rest, _CARD_HEIGHT, GAP), across)
            for card, place in zip(cards[start : start + across], places, strict=False):
                hovered = self._gui.add(Control(card.name, place, partial(choose, card)))
                if not self._gui.hides(place):
                    self._card(place, card, hovered)

    def _card(self, rect: FRect, card: Card, hovered: bool) -> None:
        gui, canvas, theme = self._gui, self._gui.canvas, self._gui.canvas.theme
        marked = hovered or gui.focus == card.name
        canvas.box(rect, mix(theme.panel, theme.raised, 0.7) if marked else theme.panel)
        area = inset(rect, 8)
        picture = take_left(area, _THUMBNAIL_WIDTH, 12)
        canvas.box(picture, theme.background, 7)
        if card.opened:
            self._thumbnails.draw(gui, inset(picture, 4), card.name, card.opened.level)
        has_more = card.deletable or bool(card.agents)
        if has_more:
            more = FRect(area.right - 26, area.y, 26, 22)
            first = len(gui.controls)
            button(
                gui,
                more,
                "…",
                partial(self._more, card),
                name=f"more {card.name}",
                tip=f"Kept agents, and what else can be done ({Key.AGENT.cap})",
            )
            gui.controls[first].focusable = False
        width = area.w - 30 * has_more
        head = take_top(area, 20 if card.stars else 26)
        canvas.text(card.title, head.midleft, BODY + 1, weight="Semibold", width=width)
        if card.agents:
            agent = card.agent or card.agents[0]
            other = "Edited version" if agent in card.edited else agent.learner_title
            offer = f"{'Carry on' if card.agent else other} · {steps_of(agent)}"
            canvas.text(
                offer, take_bottom(area, 15).midleft, TINY + 1, theme.accent, "Semibold", width=area.w
            )
        if card.stars:
            row = take_bottom(area, 13)
            for won in card.stars:
                canvas.icon("star", take_left(row, 14, 2).center, 14, theme.gold if won else theme.line)
            beaten = f"{sum(card.stars)} of {len(card.stars)} beaten"
            canvas.text(beaten, (row.x + 6, row.centery), TINY + 1, theme.muted, width=row.w - 6)
        canvas.paragraph(card.line, area, TINY + 1.5, theme.muted if card.opened else theme.bad)
        gui.ring(card.name, rect, RADIUS)
