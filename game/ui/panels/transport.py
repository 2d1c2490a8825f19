"""A demo's play buttons and timeline."""

from bisect import bisect_left
from functools import partial

from pygame import FRect

from game.files.demos.schema import Mark
from game.play.demos.playback import Playback
from game.ui.gui import Control, Gui, Pointer
from game.ui.keys import Key, Press
from game.ui.layout import inset, take_left, take_right
from game.ui.numbers import clock, plain
from game.ui.theme import BODY
from game.ui.widgets.buttons import button
from game.ui.widgets.slider import progress_bar

TRANSPORT_HEIGHT = 48
_BUTTON = 38
_JUMP_SECONDS = 5.0
_MARK_SPACING = 3  # marks closer than this are drawn as one


class Transport:
    def __init__(self, playback: Playback, marks: list[Mark]) -> None:
        self._playback = playback
        self._edits = sorted(seconds for seconds, kind in marks if kind == "edit")
        self._episodes = sorted(seconds for seconds, kind in marks if kind == "episode")

    def jump(self, press: Press) -> bool:
        """Left and right by a few seconds; up and down from mark to mark."""
        playback, (across, up) = self._playback, press.direction
        if across:
            playback.seek(playback.seconds + across * _JUMP_SECONDS)
        elif up:
            # While it plays, the mark that has only just passed does not count as the one before.
            now = playback.seconds - (up > 0) * playback.running * playback.speed / 2
            marks = (0.0, *self._edits, *self._episodes, playback.duration)
            playback.seek(
                min(
                    (mark for mark in marks if (now - mark) * up > 0),
                    key=lambda mark: abs(now - mark),
                    default=now,
                )
            )
        return bool(across or up)

    def draw(self, gui: Gui, rect: FRect) -> None:
        canvas, playback = gui.canvas, self._playback
        canvas.panel(rect)
        area = inset(rect, 8)
        for key, action, icon, degrees in (
            (Key.STEP_BACK, partial(playback.step, -1), "step", 180),
            (Key.RUN, playback.toggle_pause, "play" if playback.paused else "pause", 0),
            (Key.STEP, partial(playback.step, 1), "step", 0),
        ):
            place, tip = take_left(area, _BUTTON, 4), f"{key.does} ({key.cap})"
            button(
                gui,
                place,
                "",
                action,
                primary=key is Key.RUN,
                icon=icon,
                degrees=degrees,
                name=key.name,
                tip=tip,
            )
        faster, speed, slower = (take_right(area, width) for width in (_BUTTON - 6, 56, _BUTTON - 6))
        times = f"{clock(playback.seconds)} / {clock(playback.duration)}"
        label = take_left(area, canvas.measure(clock(playback.duration), BODY) * 2 + 36)
        canvas.text(times, label.center, BODY, anchor="center")
        self._timeline(gui, inset(area, 16, 0).move(-6, 0))
        button(
            gui, slower, "", partial(playback.change_speed, -1), icon="minus", name="slower", tip="Slower (−)"
        )
        canvas.text(f"{plain(playback.speed)}×", speed.center, BODY, weight="Semibold", anchor="center")
        button(
            gui, faster, "", partial(playback.change_speed, 1), icon="plus", name="faster", tip="Faster (+)"
        )

    def _timeline(self, gui: Gui, rect: FRect) -> None:
        canvas, theme, playback = gui.canvas, gui.canvas.theme, self._playback
        scale = rect.w / max(playback.duration, 1e-3)

        def drag(pointer: Pointer) -> None:
            playback.held = pointer.phase != "up"
            playback.seek((pointer.at.x - rect.x) / scale)

        tip = "Drag to scrub. Triangles mark edits, and ticks mark the ends of episodes."
        hovered = gui.add(Control("timeline", rect.inflate(16, 8), pointer=drag, key=self.jump, tip=tip))
        y = rect.centery
        progress_bar(gui, FRect(rect.x, y - 2.5, rect.w, 5), playback.seconds * scale / rect.w)
        for x in _spaced(self._episodes, scale):
            canvas.fill(FRect(rect.x + x - 0.6, y + 6, 1.4, 7), theme.muted)
        for x in _spaced(self._edits, scale):
            canvas.polygon(
                [(rect.x + x - 5, y - 14), (rect.x + x + 5, y - 14), (rect.x + x, y - 6)], theme.gold
            )
        canvas.disc((rect.x + playback.seconds * scale, y), 8.5 if hovered else 7, theme.text)
        gui.ring("timeline", rect.inflate(14, 0))


def _spaced(times: list[float], scale: float) -> list[float]:
    """Places along the timeline, however many marks there are."""
    places, index = [], 0
    while index < len(times):
        places.append(times[index] * scale)
        index = bisect_left(times, times[index] + _MARK_SPACING / scale, index + 1)
    return places
