"""Whoever walks the maze: gliding, bumping, skidding and collecting rewards."""

import math
import operator
from dataclasses import dataclass

from pygame import Vector2

from game.play.snapshot import Actor, Feeling, Pane, Snapshot
from game.ui.canvas import Canvas
from game.ui.gui import Gui
from game.ui.numbers import reward_label
from game.ui.theme import GLIDE_SECONDS, INK, POP_SECONDS, THEMES, WHITE, Colour
from game.ui.views.maze.board import NUMBERS
from game.ui.views.maze.camera import Frame
from game.ui.walker import draw_walker
from game.worlds.env import Move
from game.worlds.finite.maze.grid import FIRST_SPECIAL, Grid
from game.worlds.finite.maze.rules import OFFSETS

_BRIGHT = THEMES["dark"]  # these sit on the colour map, which is the same in both themes
_SLOWEST_POP = 0.03  # seconds a move; any quicker and pops would pile up


def fired(grid: Grid, move: Move) -> bool:
    """Whether a special cell paid for the move."""
    level = grid.level
    return move.terminated or move.reward not in (level.step_reward, level.bump_reward)


def slipped(grid: Grid, move: Move) -> bool:
    return move.went != move.action and not grid.on_leave[grid.number(move.state)]


def bumped(grid: Grid, move: Move) -> bool:
    if move.went >= 4 or grid.on_leave[grid.number(move.state)]:
        return False
    row, column = (place + step for place, step in zip(move.state, OFFSETS[move.went], strict=True))
    inside = 0 <= row < grid.shape[0] and 0 <= column < grid.shape[1]
    return not inside or bool(grid.walls[grid.number((row, column))])


def feeling_of(grid: Grid, move: Move, explored: bool = False) -> Feeling:
    """What a move makes the mover feel."""
    if fired(grid, move):
        if move.reward > 0 or grid.goals[grid.number(move.next_state)]:
            return "delighted" if move.terminated else "greedy"
        if move.reward < grid.level.step_reward or move.terminated:
            return "hurt"
    if slipped(grid, move):
        return "dizzy"
    if bumped(grid, move):
        return "hurt"
    return "curious" if explored else "calm"


def _heading(move: int) -> Vector2:
    return Vector2(OFFSETS[move][::-1])


@dataclass(frozen=True)
class _Pop:
    text: str
    colour: Colour
    cell: tuple[float, ...]
    born: float


class Walkers:
    def __init__(self) -> None:
        self._moved: dict[int, tuple[int, float]] = {}  # each actor's last serial, and when it was first seen
        self._pops: list[_Pop] = []

    def draw(self, gui: Gui, frame: Frame, grid: Grid, snapshot: Snapshot, pane: Pane, numbers: int) -> None:
        """`numbers` is how many each cell shows, which walkers keep clear of: 0, 1 or 4."""
        actors, pace = pane.actors, snapshot.pace
        explored = bool(pane.step_detail and pane.step_detail.explored)
        figures = []
        mastered = pane is snapshot.panes[0] and snapshot.counters and snapshot.counters.optimal_moves == 1
        for index, actor in enumerate(actors):
            move = actor.move if pace else None
            place = len(actors) - index  # from the front, since a rival behind may come and go
            if self._moved.get(place, (None,))[0] != actor.serial:
                self._moved[place] = actor.serial, gui.now
                if move and pace > _SLOWEST_POP:
                    self._announce(grid, move, gui.now, pane.revealed is not None, snapshot.plain)
            progress = min((gui.now - self._moved[place][1]) / min(pace, GLIDE_SECONDS), 1) if move else 1.0
            progress = 1.0 if progress < 0 else progress
            gui.animating |= progress < 1
            at, size = _position(frame, grid, actor, move, progress)
            labelled = frame.units >= NUMBERS and grid.kind[grid.number(actor.pose)] >= FIRST_SPECIAL
            lifted = numbers == 1 or (labelled and not numbers)
            between = labelled and numbers == 1 and grid.standing[grid.number(actor.pose)]  # badge and value
            share = 0.125 if numbers == 4 else 0.16 if between else 0.25 if lifted else 0.34
            radius = max(frame.units * (0.3 if snapshot.plain and not labelled else share), 5.5)
            at.y -= frame.units * 0.11 * (lifted and not between)
            if sum(other.pose == actor.pose for other in actors) > 1:
                at.x += (index - (len(actors) - 1) / 2) * radius * 1.1
                size *= 0.8
            if move and slipped(grid, move) and frame.units > 20:
                _skid(gui.canvas, frame, move, numbers)
            gaze = _heading(move.action) if move else Vector2(1, 0)
            felt = feeling_of(grid, move, explored) if move else "calm"
            felt = "proud" if mastered and felt == "calm" else felt
            figures.append((at, radius * size, actor.role, gaze, actor.feeling or felt))
        self._draw_pops(gui, frame, grid, numbers)
        for figure in figures:  # last, so that nothing covers a face
            draw_walker(gui.canvas, *figure)

    def _announce(self, grid: Grid, move: Move, now: float, blind: bool, plain: bool) -> None:
        if fired(grid, move) and not (plain and (move.terminated or not move.reward)):
            colour = (
                _BRIGHT.gold if move.reward > 0 or grid.goals[grid.number(move.next_state)] else _BRIGHT.bad
            )
            cell = move.next_state if move.terminated else _way_in(grid, move)
            self._pop(_Pop(reward_label(move.reward), colour, cell, now))
        elif blind and not plain:  # rewards are all that the player has to go on
            self._pop(_Pop(reward_label(move.reward), WHITE, move.next_state, now))
        elif slipped(grid, move):
            self._pop(_Pop("slip", WHITE, move.state, now))

    def _pop(self, pop: _Pop) -> None:
        """It takes the place of any that it would run into, and of any other remark."""
        apart = (old for old in self._pops if math.dist(old.cell, pop.cell) > 1.5)
        self._pops = [*(old for old in apart if not old.colour == pop.colour == WHITE), pop]

    def _draw_pops(self, gui: Gui, frame: Frame, grid: Grid, numbers: int) -> None:
        self._pops = [pop for pop in self._pops[-6:] if 0 <= gui.now - pop.born < POP_SECONDS]
        self._pops = [
            pop for pop in self._pops if all(map(operator.lt, pop.cell, grid.shape))
        ]  # after a resize
        for pop in self._pops:
            gui.animating, age = True, (gui.now - pop.born) / POP_SECONDS
            size = min(max(frame.units * 0.36, 14), 30) * (0.7 if pop.colour == WHITE else 1)
            cell, number, rise = frame.rect(pop.cell), grid.number(pop.cell), math.sqrt(age)
            special, opacity = grid.cells[grid.kind[number]], min(1.0, 2.5 * (1 - age))
            headroom = cell.top - size > frame.window[1] / frame.scale
            under_label = headroom and grid.kind[max(number - grid.shape[1], 0)] >= FIRST_SPECIAL
            if special and frame.units >= NUMBERS and (numbers or under_label or not headroom):
                # There is no room for words, and the cell gives its reward already, so its edge flashes.
                edge = max(cell.w * 0.07 * opacity, 1)
                gui.canvas.box(cell.inflate(edge, edge), pop.colour, cell.w * 0.12, edge)
                continue
            if numbers == 4:  # only the corners are free
                size, at = frame.units * 0.19, Vector2(cell.topright)
            elif numbers:  # it stops short of the number of the cell above
                at = Vector2(cell.centerx, cell.top + cell.h * 0.04)
            elif headroom:
                at = Vector2(cell.centerx, cell.top + cell.h * 0.12 - size * (0.4 + 0.6 * rise))
            else:
                at = Vector2(cell.centerx, cell.bottom - cell.h * 0.12 + size * 0.4)
            at.x = min(at.x, (frame.window[0] + frame.window[2]) / frame.scale - size * 0.2 * len(pop.text))
            at.y = max(at.y, frame.window[1] / frame.scale + size * 0.6)
            for shift in ((-1.2, 0), (1.2, 0), (0, -1.2), (0, 1.5)):
                gui.canvas.text(pop.text, at + shift, size, INK, "Bold", "center", opacity=opacity**2)
            gui.canvas.text(pop.text, at, size, pop.colour, "Bold", "center", opacity=opacity)


def _way_in(grid: Grid, move: Move) -> tuple[float, ...]:
    """The cell that a move heads into, before wind or a teleport acts."""
    if bumped(grid, move) or grid.on_leave[grid.number(move.state)]:
        return move.state
    return move.state[0] + OFFSETS[move.went][0], move.state[1] + OFFSETS[move.went][1]


def _position(
    frame: Frame, grid: Grid, actor: Actor, move: Move | None, progress: float
) -> tuple[Vector2, float]:
    """Where the actor is part-way through its move, and how large."""
    if move is None or progress >= 1 or move.next_state != actor.pose:
        return frame.centre(actor.pose), 1.0
    start, end, via = frame.centre(move.state), frame.centre(move.next_state), _way_in(grid, move)
    if grid.kinds.target[grid.kind[grid.number(via)]] == grid.number(move.next_state):
        shrunk = round(abs(2 * progress - 1) * 8) / 8
        return (start.lerp(frame.centre(via), 2 * progress) if progress < 0.5 else end), max(shrunk, 0.1)
    at = start.lerp(end, progress * progress * (3 - 2 * progress))
    if bumped(grid, move):
        at += _heading(move.went) * frame.units * 0.2 * math.sin(math.pi * progress)
    if slipped(grid, move):
        at += _heading(move.action) * frame.units * 0.25 * math.sin(math.pi * progress)
    return at, 1.0


def _skid(canvas: Canvas, frame: Frame, move: Move, numbers: int) -> None:
    """The move that was meant, so that a slip is not taken for a bug."""
    at = frame.centre(move.state) + _heading(move.action) * frame.units * 0.5
    if numbers == 4:
        at += _heading(move.action).rotate(90) * frame.units * 0.32
    radius = min(frame.units * (0.12 if numbers else 0.17), 16)
    canvas.disc(at, radius, INK)
    canvas.icon("pointer", at, radius * 1.35, _BRIGHT.bad, 90 * move.action)
