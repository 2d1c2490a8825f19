"""The gambler's and blackjack's boards in a match: what each player holds, and a button for each choice."""

from abc import abstractmethod
from math import ceil

import numpy as np
from pygame import FRect, Vector2

from game.play.snapshot import Actor
from game.ui.canvas import Canvas
from game.ui.gui import Gui
from game.ui.layout import centred, columns, inset, rows, take_bottom, take_left, take_top
from game.ui.theme import BODY, HUGE, INK, LARGE, TITLE, WHITE
from game.ui.views.mdp.board import Board, Scene, draw_action, stand
from game.ui.views.mdp.reading import Reading
from game.worlds.env import Move
from game.worlds.finite.blackjack import ACE, DEALS, HIT
from game.worlds.finite.gambler import GOAL
from game.worlds.problem import Problem

_ACROSS, _CHOICE_HEIGHT = 10, 46


class Wager(Board):
    question: str
    choice_rows: int  # the height to keep for the choices

    def __init__(self) -> None:
        self._choices: dict[int, FRect] = {}

    @abstractmethod
    def holding(self, canvas: Canvas, rect: FRect, problem: Problem, actor: Actor) -> None: ...

    @abstractmethod
    def outcome(self, problem: Problem, move: Move) -> str:
        """Of a player's last move."""

    def prepare(self, gui: Gui, rect: FRect, scene: Scene) -> object:
        return scene.pane.actors

    def paint(self, canvas: Canvas, rect: FRect, scene: Scene, reading: Reading) -> list[FRect]:
        area, problem, actors = inset(rect, 14, 10), scene.problem, scene.pane.actors
        grid = take_bottom(area, self.choice_rows * _CHOICE_HEIGHT, 10)
        prompt = take_bottom(area, 30, 14)
        for actor, row in zip(reversed(actors), rows(area, len(actors)), strict=True):
            self._player(canvas, row.copy(), problem, actor)
            if (look := reading.states(np.array([scene.state_of(actor)]))[0]).text:  # an overlay is on
                canvas.box(tag := FRect(row.right - 76, row.centery - 48, 76, 32), look.ground, 8)
                canvas.text(look.text, tag.center, BODY + 2, look.ink, "Semibold", "center")
        self._choices = {}
        if (state := scene.present) is None or not (actions := problem.feasible_actions(state)):
            return []
        canvas.text(self.question, prompt.center, LARGE, weight="Semibold", anchor="center")
        zoom = 2.0 if len(actions) <= _ACROSS / 2 else 1.15
        across = min(len(actions), _ACROSS)
        width = min(grid.w / across, 80 * zoom)
        height = _CHOICE_HEIGHT * (1.7 if zoom == 2 else 1)
        block = take_top(centred(grid, across * width, grid.h), ceil(len(actions) / across) * height)
        places = (
            place
            for line in rows(block, ceil(len(actions) / across), 6)
            for place in columns(line, across, 6)
        )
        self._choices, greedy = dict(zip(actions, places, strict=False)), reading.greedy(np.array([state]))[0]
        for (action, place), look in zip(self._choices.items(), reading.actions(state, actions), strict=True):
            draw_action(canvas, place, problem.action_name(state, action), look, greedy[action], zoom)
        return []

    def _player(self, canvas: Canvas, row: FRect, problem: Problem, actor: Actor) -> None:
        theme, face = canvas.theme, take_left(row, 90, 16)
        stand(canvas, Vector2(face.center) - (0, 22), 26, actor)
        at = face.centerx, face.centery + 22
        canvas.text(actor.name, at, BODY + 1, theme.role(actor.role), "Semibold", "center", face.w)
        body = centred(row, row.w, min(row.h, 170))
        last = take_bottom(body, 26, 4)
        self.holding(canvas, body, problem, actor)
        if move := actor.move:
            colour = theme.good if move.reward > 0 else theme.bad if move.reward < 0 else theme.muted
            canvas.text(self.outcome(problem, move), last.midleft, BODY + 2, colour, width=last.w)

    def animate(self, gui: Gui, rect: FRect, scene: Scene) -> None:
        for action, place in self._choices.items():
            if scene.choose and scene.picker.target(gui, place, action, scene.choose):
                gui.canvas.box(place.inflate(6, 6), gui.canvas.theme.gold, 12, 2.5)


class Stakes(Wager):
    question, choice_rows = "How much do you stake?", GOAL // 2 // _ACROSS

    def holding(self, canvas: Canvas, rect: FRect, problem: Problem, actor: Actor) -> None:
        capital, bar = problem.state_of(actor.pose), take_bottom(rect, 22, 4)
        figure = canvas.text(
            str(capital), rect.bottomleft, HUGE * 0.7, weight="Semibold", anchor="bottomleft"
        )
        canvas.text(f"of {GOAL}", (figure.right + 10, figure.centery + 8), LARGE, canvas.theme.muted)
        canvas.box(bar, canvas.theme.raised, 6)
        canvas.box(take_left(bar, bar.w * capital / GOAL), canvas.theme.role(actor.role), 6)

    def outcome(self, problem: Problem, move: Move) -> str:
        before, after = problem.state_of(move.state), problem.state_of(move.next_state)
        toss = f"{'Heads: won' if after > before else 'Tails: lost'} {abs(after - before)}"
        if not move.terminated:
            return f"{toss}."
        return f"Last game: {f'reached {GOAL}!' if after == GOAL else 'went broke.'} {toss}."


class Hands(Wager):
    question, choice_rows = "Another card?", 2

    def holding(self, canvas: Canvas, rect: FRect, problem: Problem, actor: Actor) -> None:
        """A state has only the sum of a hand, so that is all that is shown."""
        theme, state = canvas.theme, problem.state_of(actor.pose)
        if state >= len(DEALS):
            canvas.text(problem.state_name(state).capitalize(), rect.midleft, TITLE + 8, weight="Semibold")
            return
        (hand, showing), (own, dealer) = DEALS[state], columns(rect, 2)
        total = canvas.text(str(hand.total), own.midleft, HUGE, weight="Semibold")
        kind = "a natural" if hand.natural else "with an ace as 11" if hand.soft else "in hand"
        canvas.text(kind, (total.right + 12, own.centery + 12), LARGE, theme.muted)
        canvas.text("Dealer", take_left(dealer, 80).midleft, LARGE, theme.muted)
        shown, hidden = (centred(take_left(dealer, 76, 10), 76, 106) for _ in range(2))
        for card, colour in ((shown, WHITE), (hidden, theme.wall)):
            canvas.box(card, colour, 9)
            canvas.box(card, theme.muted, 9, 1.5)
        canvas.text(
            "A" if showing == ACE else str(showing), shown.center, TITLE + 16, INK, "Semibold", "center"
        )
        canvas.text("?", hidden.center, TITLE + 16, WHITE, "Semibold", "center")

    def outcome(self, problem: Problem, move: Move) -> str:
        total = DEALS[problem.state_of(move.state)].hand.total
        if not move.terminated:
            return f"Hit on {total}."
        if move.action == HIT:
            return f"Last hand: hit on {total}, and went bust."
        ending = "won!" if move.reward > 0 else "lost." if move.reward < 0 else "drew."
        return f"Last hand: stuck on {total}, and {ending}"


WAGERS: dict[str, type[Wager]] = {"gambler": Stakes, "blackjack": Hands}
