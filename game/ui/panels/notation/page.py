"""Which notations apply, and the page that shows one of them."""

from pygame import FRect

from game.play.session.live import Live
from game.ui.gui import Gui
from game.ui.panels.formula import caption, no_step
from game.ui.panels.notation import of_states, of_steps
from game.ui.panels.notation.sheet import Sheet, Writer, draw_sheet, fitted
from game.ui.panels.notation.subject import Subject
from game.ui.theme import BODY
from game.worlds.level import Notation

TITLES: dict[Notation, str] = {
    "transitions": "P and R",
    "episode": "Episode",
    "values": "V from Q",
    "replay": "Replay",
    "lookahead": "Paths",
    "actor": "Actor",
}
_OF_STEPS = {
    "episode": of_steps.episode,
    "replay": of_steps.replay,
    "lookahead": of_steps.lookahead,
    "actor": of_steps.actor,
}


def offered(live: Live) -> list[Notation]:
    method, learning, finite = live.run.method, not live.planning, live.solvable
    applies = {
        "transitions": finite,
        "episode": learning,
        "values": not (learning and method.actor),  # an actor has preferences, and no Q
        # Tiles do not say what state they stood for.
        "replay": learning and finite and live.run.learner.buffer,
        "lookahead": learning and method.looks_ahead,
        "actor": learning and method.actor,
    }
    return [notation for notation in TITLES if applies[notation]]


def writer(notation: Notation, subject: Subject) -> Writer | str:
    """Or why there is nothing to write."""
    if notation not in _OF_STEPS:
        return of_states.values(subject) if notation == "values" else of_states.transitions(subject)
    if not (subject.snapshot.pace and (workings := subject.snapshot.workings)):
        return no_step(subject.snapshot)
    return _OF_STEPS[notation](subject, workings)


class NotationPage:
    def __init__(self) -> None:
        self.sheet: Sheet | str = ""
        self._written_for: object = None

    def draw(self, gui: Gui, head: FRect, body: FRect, notation: Notation, subject: Subject) -> None:
        canvas, snapshot, estimates = gui.canvas, subject.snapshot, subject.snapshot.panes[0].estimates
        now = snapshot.counters, snapshot.workings, bool(snapshot.pace), snapshot.exact is None, subject.gamma
        numbers = (
            None if notation == "transitions" else (now, id(subject.sweep), estimates and id(estimates.q))
        )
        wanted = notation, subject.world, subject.state, body.size, canvas.scale, numbers
        if wanted != self._written_for:
            write = writer(notation, subject)
            self.sheet = write if isinstance(write, str) else fitted(canvas, body, write)
            self._written_for = wanted
        if isinstance(self.sheet, str):
            canvas.text(self.sheet, body.center, BODY, canvas.theme.muted, anchor="center", width=body.w)
        else:
            caption(canvas, head, self.sheet.caption)
            draw_sheet(gui, f"notation {notation}", body, self.sheet)
