"""The editor's side panel: the learner's speed, the pages, undo and saving."""

from functools import partial

from pygame import FRect

from game.ui.keys import Key
from game.ui.layout import columns, inset, take_bottom, take_left, take_top
from game.ui.panels.speed import speed_slider
from game.ui.screens.editor.editor import Editor
from game.ui.theme import BUTTON_HEIGHT, CONTROL_RADIUS, PADDING, SLIDER_HEIGHT
from game.ui.widgets.buttons import button, tab
from game.ui.widgets.scroll import scrolling


def side_panel(editor: Editor, rect: FRect) -> None:
    gui = editor.gui
    gui.canvas.panel(rect)
    area = inset(rect, PADDING, 10)
    strip, learning = take_top(area, 30, 10), take_bottom(area, SLIDER_HEIGHT - 4, 6)
    filing = take_bottom(area, BUTTON_HEIGHT, 10)
    gui.canvas.box(strip, gui.canvas.theme.background, CONTROL_RADIUS)
    for name, place in zip(editor.pages, columns(strip, len(editor.pages), 0), strict=True):
        tab(gui, place, name, name == editor.page, partial(setattr, editor, "page", name))
    with scrolling(gui, f"page {editor.page}", area) as rest:
        editor.pages[editor.page](rest)
    _filing(editor, filing)
    live, paused = editor.live, editor.live.pacer.paused
    run = inset(take_left(learning, 38, 12), 0, 2)
    tip = f"{Key.RUN.does} ({Key.RUN.cap})"
    button(gui, run, "", live.toggle_pause, icon="play" if paused else "pause", name="run", tip=tip)
    speed_slider(gui, learning, live)


def _filing(editor: Editor, row: FRect) -> None:
    screen, undo = editor.screen, editor.live.undo
    for label, moments in (("Undo", undo.past), ("Redo", undo.future)):
        travel = partial(screen.travel, label == "Undo") if moments else None
        tip = f"{label}: {moments[-1].label}" if moments else ""
        button(editor.gui, take_left(row, 82, 6), label, travel, icon=label.lower(), tip=tip)
    save = partial(screen.filing.save_level, screen.document)
    button(editor.gui, row, "Save", save, primary=screen.document.unsaved)
