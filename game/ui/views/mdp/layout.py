"""Lays a diagram out round its states: a rule places each action, and a search mends what the rule spoils."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from game.ui.views.mdp.geometry import Boxes, Points, bezier, cross, crossings, dot, extent, outside, unit

_LARGEST, _SHRINK, _TRIES = 1.45, 0.88, 7
_INK = 0.4  # the share of the board that shapes and their margins may take
_SAMPLES, _ROUGH = 41, 9  # points of a curve, to draw it and to judge it
_CLEAR = 5 + 5j
_OVERLAP, _THROUGH, _CROSSING, _STRAYING = 40.0, 1.6, 1.0, 0.009  # costs; the last is for a unit's distance
_NEARBY = np.add.outer(26.0 * np.arange(-5, 6), 22j * np.arange(-5, 6)).ravel()
_AROUND = np.multiply.outer([85, 120], np.exp(2j * np.pi * np.arange(16) / 16)).ravel()
_FINALISTS = 24
START_ARROW = 26


class ActionSpec(NamedTuple):
    state: int
    half: complex  # of its box
    targets: tuple[int, ...]
    labels: tuple[complex, ...]  # half the size of each arrow's, or 0
    bundled: bool = False  # its arrows join those of its state's other bundled actions, which are alike


class Spec(NamedTuple):
    """All that a layout depends on, with text already measured."""

    places: tuple[complex, ...]  # as shares of the board
    radii: tuple[float, ...]
    actions: tuple[ActionSpec, ...]
    starts: tuple[tuple[int, complex], ...]  # a state, and half the size of its label
    board: complex


@dataclass(frozen=True)
class Layout:
    """In units of its own, `zoom` of which make a layout unit."""

    zoom: float
    states: Points
    actions: Points
    shifts: Points  # of each action, from where the rule would put it
    curves: list[Points]  # for each action: from its state, and then to each target, from centre to centre
    labels: list[list[complex]]
    starts: list[tuple[complex, complex]]  # the direction that each arrow comes from, and its label's centre
    overlaps: int


def laid_out(spec: Spec, report: Callable[[], object] = lambda: None) -> Layout:
    """As large as it can be with nothing over anything else."""
    zoom, tried = first_zoom(spec), []
    for _ in range(_TRIES):
        draft = _Draft(spec, zoom)
        for _ in range(2):
            for index in range(len(spec.actions)):
                report()
                draft.improve(index)
        tried.append(draft.finished())
        if not tried[-1].overlaps:
            break
        zoom *= _SHRINK
    return min(tried, key=lambda layout: layout.overlaps)


def sketched(spec: Spec, zoom: float, shifts: Points) -> Layout:
    """At once, with no search."""
    return _Draft(spec, zoom, shifts).finished()


def first_zoom(spec: Spec) -> float:
    halves = [complex(radius, radius) + 15 + 15j for radius in spec.radii]
    halves += [action.half + 9 + 7j for action in spec.actions]
    halves += [half + 7 + 5j for action in spec.actions for half in action.labels if half]
    ink = sum(4 * half.real * half.imag for half in halves)
    places = _scaled(spec.places, spec.board)
    nearest = (abs(places[:, None] - places) + 1e6 * np.eye(len(places))).min()
    by_area = (_INK * spec.board.real * spec.board.imag / ink) ** 0.5
    by_spacing = max(nearest / (2 * max(spec.radii) + 46), 0.6 * by_area)
    return float(min(by_area, by_spacing, spec.board.imag / 190, _LARGEST))


def _scaled(places: tuple[complex, ...], size: complex) -> Points:
    return np.array([complex(place.real * size.real, place.imag * size.imag) for place in places])


class _Draft:
    def __init__(self, spec: Spec, zoom: float, shifts: Points | None = None) -> None:
        self.spec, self.zoom, self.size = spec, zoom, spec.board / zoom
        self.states = _scaled(spec.places, self.size)
        count = len(spec.actions)
        self.axes = np.zeros(count, np.complex128)  # the way that each action's arrows flow; 0 for a loop
        self.openings = np.ones(count)  # how wide each loop may be
        self.ideal = np.zeros(count, np.complex128)
        self.hubs = np.zeros(count, np.complex128)  # where a bundle's arrows meet
        self.fanned: set[int] = set()  # those that stand in a row, and are better left there
        self._place_between()
        self._place_loops()
        self.at = self.ideal + (0 if shifts is None else shifts)
        self.halves = np.array(
            [*(radius * (1 + 1j) for radius in spec.radii), *(a.half for a in spec.actions)]
        )
        self.rough = [self.curves(index, self.at[index], _ROUGH) for index in range(count)]

    @property
    def crowded(self) -> bool:
        """Whether shrinking has had its chance to make room for rows of actions."""
        return self.zoom < first_zoom(self.spec) * _SHRINK**2.5

    @property
    def boxes(self) -> Boxes:
        return Boxes(np.append(self.states, self.at), self.halves)

    def _place_between(self) -> None:
        """Actions that join the same states lie side by side, across the way from one to the other."""
        groups: dict[frozenset[int], list[int]] = {}
        for index, action in enumerate(self.spec.actions):
            if others := set(action.targets) - {action.state}:
                key = {action.state, *others} if len(others) == 1 else {-1 - action.state, *others}
                groups.setdefault(frozenset(key), []).append(index)
        for members in groups.values():
            ways = [self._way(index) for index in members]
            across = 1j * self.axes[members[0]]
            across *= -1 if (across.imag, across.real) < (0, 0) else 1
            order = sorted(range(len(members)), key=lambda k: cross(self.axes[members[k]], across) < 0)
            needed = max(2 * extent(self.spec.actions[index].half, across) + 7 for index in members)
            room = min(
                0.9 * 2 * extent(self.size / 2, across), 1.5 * abs(ways[0][1]) + 40 * (len(members) - 2)
            )
            pitch = max(needed, min(room / max(len(members), 2), 120))
            if len(members) > 3:
                self.fanned.update(members)
            for rank, k in enumerate(order):
                home = self.states[self.spec.actions[members[k]].state]
                self.hubs[members[k]] = home + 0.66 * ways[k][1]
                self.ideal[members[k]] = ways[k][0] + across * pitch * (rank - (len(members) - 1) / 2)

    def _way(self, index: int) -> tuple[complex, complex]:
        """Sets an action's axis. Returns where it would be if alone, and the span that it lies on."""
        action, radius = self.spec.actions[index], self.spec.radii[self.spec.actions[index].state]
        home = self.states[action.state]
        spans = np.array([self.states[other] - home for other in action.targets if other != action.state])
        if abs(unit(spans).mean()) < 0.3:  # they lie on opposite sides
            axis = self.axes[index] = unit(spans[-1])
            side = -1j * axis * (1 if axis.real >= 0 else -1)
            return home + side * (radius + 44 + extent(action.half, side)), spans[-1]
        span = spans.mean()
        axis = self.axes[index] = unit(span)
        reach = extent(action.half, axis)
        gap = max(abs(span) - 2 * radius - 2 * reach, 0)
        share = 0.5 if not any(action.labels) else 0.36 if len(spans) == 1 else 0.25
        share = 0.24 if action.bundled else share
        return home + axis * (radius + reach + max(gap * share, 12)), span

    def _place_loops(self) -> None:
        """Actions that only lead back share the widest free angle round their state."""
        actions = self.spec.actions
        for state, home in enumerate(self.states):
            loops = [k for k, action in enumerate(actions) if action.state == state and not self.axes[k]]
            if not loops:
                continue
            joined = [k for k, a in enumerate(actions) if self.axes[k] and state in (a.state, *a.targets)]
            taken = np.sort(np.angle(self.ideal[joined] - home))
            if joined:
                gaps = np.diff(taken, append=taken[0] + 2 * np.pi)
                widest = (gaps - 0.1 * np.sin(taken + gaps / 2)).argmax()  # upwards, if it is a tie
                step = gaps[widest] / (len(loops) + 1)
                first = taken[widest] + step
            else:
                step, first = 2 * np.pi / len(loops), -np.pi / 2 if len(loops) != 2 else np.pi
            for rank, index in enumerate(loops):
                way, half = np.exp(1j * (first + rank * step)), actions[index].half
                reach = self.spec.radii[state] + 46 + extent(half, way)
                self.ideal[index] = home + way * reach
                if step < 1.3:  # many, on an ellipse that has room for them
                    wide = min(reach / min(step, 0.8) * 1.5, self.size.real / 2 - half.real - 4)
                    high = min(reach / min(step, 0.8), self.size.imag / 2 - half.imag - 4)
                    self.ideal[index] = home + complex(way.real * wide, way.imag * high)
                self.openings[index] = min(1.0, (step / 1.5) ** 1.5)

    def curves(self, index: int, at: Any, samples: int) -> Points:
        """(..., 1 + targets, samples), for an action at each of some places."""
        action, axis = self.spec.actions[index], self.axes[index]
        home = self.states[action.state]
        out = at - home
        if not axis:
            swing, turn = 0.62j * out * self.openings[index], np.exp(0.7j * self.openings[index])
            there = bezier(home, home + 0.6 * out / turn, at - swing, at, samples)
            return np.stack([there, bezier(at, at + swing, home + 0.6 * out * turn, home, samples)], axis=-2)

        def bowed(start: Any, control: Any, end: Any) -> Points:
            return bezier(start, (start + 2 * control) / 3, (end + 2 * control) / 3, end, samples)

        returns = action.state in action.targets
        found = [bowed(home, home + out / 2 if returns else at - axis * 0.55 * dot(axis, out), at)]
        for target in action.targets:
            if target == action.state:
                side = np.where(cross(axis, out) > 1, 1j, -1j) * unit(out)
                found.append(bowed(at, home + out * 0.4 + side * (66 + 0.26 * abs(out)), home))
            elif action.bundled:
                hub, end = self.hubs[index], self.states[target]
                pull = axis * 0.6 * dot(axis, hub - at)
                first = bezier(at, at + 1.3 * pull, hub - 0.6 * pull, hub, samples // 2 + 1)
                onward = bezier(hub, hub + 0.3 * pull, (hub + end) / 2, end, samples - samples // 2)
                found.append(np.concatenate([first, onward[..., 1:]], axis=-1))
            else:
                end = self.states[target]
                found.append(bowed(at, at + axis * 0.55 * dot(axis, end - at), end))
        return np.stack(found, axis=-2)

    def improve(self, index: int) -> None:
        if index in self.fanned and not self.crowded:
            return
        action, ideal = self.spec.actions[index], self.ideal[index]
        others = np.concatenate(
            [np.zeros((0, _ROUGH), complex), *self.rough[:index], *self.rough[index + 1 :]]
        )
        spots = np.array([ideal])
        if self._crowding(index, spots, others)[0] or self._crossed(index, spots, others)[0]:
            spots = np.concatenate([[self.at[index]], ideal + _NEARBY, self.states[action.state] + _AROUND])
            costs = self._crowding(index, spots, others) + _STRAYING * abs(spots - ideal)
            best = costs.round(6).argsort(kind="stable")[:_FINALISTS]
            costs = costs[best] + _CROSSING * self._crossed(index, spots[best], others)
            spots = spots[best[costs.round(6).argmin()], None]
        self.at[index], self.rough[index] = spots[0], self.curves(index, spots[0], _ROUGH)

    def _crowding(self, index: int, spots: Points, others: Points) -> Any:
        action, own = self.spec.actions[index], len(self.states) + index
        boxes = self.boxes
        cost = _OVERLAP * boxes.without(own).hold(spots, action.half + 3 + 3j).sum(axis=1)
        ends = [action.state, *action.targets]
        near = Boxes(boxes.centre[ends], boxes.half[ends]).hold(spots, action.half + 16 + 16j)
        cost += _OVERLAP / 4 * near.any(axis=1)  # its arrows would be too short to see
        cost += _OVERLAP * np.minimum(outside(spots, action.half, self.size), 1)
        between = np.concatenate([others, (others[:, 1:] + others[:, :-1]) / 2], axis=1)
        under = Boxes(spots, np.array([action.half])).hold(between, _CLEAR).any(axis=1)
        curves = self.curves(index, spots, 2 * _ROUGH)
        for number, end in enumerate(ends):
            through: Any = boxes.without(own, end).hold(curves[:, number], _CLEAR / 2).any(axis=1)
            cost += _THROUGH * (through.sum(axis=1) + through[:, : len(self.states) - 1].sum(axis=1))
        cost += _OVERLAP / 5 * outside(curves, 2 + 2j, self.size).any(axis=(1, 2))
        return cost + _THROUGH * under.sum(axis=0)

    def _crossed(self, index: int, spots: Points, others: Points) -> Any:
        own, others = self.curves(index, spots, 5), others[:, ::2]
        found = crossings(own[..., :-1], own[..., 1:], others[:, :-1].ravel(), others[:, 1:].ravel())
        return found.sum(axis=(1, 2, 3))

    def finished(self) -> Layout:
        spec, boxes = self.spec, self.boxes
        curves = [self.curves(index, at, _SAMPLES) for index, at in enumerate(self.at)]
        lines = np.concatenate(curves)
        overlaps = sum(
            int(boxes.without(len(self.states) + index).hold(at, action.half).any())
            + int(outside(at, action.half, self.size) > 0)
            for index, (at, action) in enumerate(zip(self.at, spec.actions, strict=True))
        )
        labels, line = [], 0
        for action, own in zip(spec.actions, curves, strict=True):
            labels.append([0j] * len(action.labels))
            for number, half in enumerate(action.labels):
                if half:
                    others = np.delete(lines, line + 1 + number, axis=0)
                    curve = own[1 + number]
                    if action.bundled:
                        curve, others = curve[len(curve) // 2 :], others[others[:, -3] != curve[-3]]
                    at, clash = self._label(curve, half, boxes, others)
                    labels[-1][number], overlaps = at, overlaps + clash
                    boxes = boxes.joined(Boxes(np.array([at]), np.array([half])))
            line += len(own)
        starts = []
        for state, half in spec.starts:
            way, at, clash = self._start(state, half, boxes, lines)
            starts.append((way, at))
            boxes, overlaps = boxes.joined(Boxes(np.array([at]), np.array([half]))), overlaps + clash
        return Layout(self.zoom, self.states, self.at, self.at - self.ideal, curves, labels, starts, overlaps)

    def _label(self, curve: Points, half: complex, boxes: Boxes, others: Points) -> tuple[complex, bool]:
        """On its arrow, to leave no doubt whose it is, unless that would hide the arrow or another."""
        shown = np.flatnonzero(~boxes.hold(curve[1:-1]).any(axis=1)) + 1
        shown = shown if len(shown) else np.array([len(curve) // 2])
        along, normal = curve[shown], 1j * unit(curve[shown + 1] - curve[shown - 1])
        beside = normal * (extent(half, normal) + 2)
        spots = np.concatenate([along, along + beside, along - beside])
        early = abs(np.linspace(0, 1, len(shown)) - 0.4)
        hides = Boxes(along, np.array([half])).hold(along[[0, -1]], 11 + 11j).any(axis=0)
        cost = np.concatenate([early + 3 * hides, early + 0.7 + 0.05 * np.sign(beside.imag), early + 0.7])
        clash = boxes.hold(spots, half).any(axis=1) | (outside(spots, half, self.size) > 0)
        cost += _OVERLAP * clash + 0.5 * boxes.hold(spots, half + 5 + 4j).any(axis=1)
        near = others[(abs(others - along[len(along) // 2]) < abs(along[-1] - along[0]) + 60).any(axis=1)]
        cost += 1.2 * Boxes(spots, np.array([half])).hold(near, 1 + 1j).any(axis=1).sum(axis=0)
        best = cost.round(6).argmin()
        return complex(spots[best]), bool(clash[best])

    def _start(self, state: int, half: complex, boxes: Boxes, lines: Points) -> tuple[complex, complex, bool]:
        ways = -np.exp(2j * np.pi * np.arange(24) / 24)
        home, radius = self.states[state], self.spec.radii[state]
        shafts = home + ways * (radius + 0.6 * START_ARROW)
        spots = home + ways * (radius + START_ARROW + 3 + extent(half, ways))
        others = boxes.without(state)
        clash = others.hold(spots, half).any(axis=1) | (outside(spots, half, self.size) > 0)
        cost = _OVERLAP * clash + 5 * others.hold(shafts, 10 + 10j).any(axis=1) + abs(ways + 1) / 3
        cost += 0.5 * (ways.imag < -0.9)  # where the agent stands
        for centres, reach in ((spots, half + 3 + 3j), (shafts, 12 + 12j)):
            cost += Boxes(centres, np.array([reach])).hold(lines).any(axis=1).sum(axis=0)
        best = cost.round(6).argmin()
        return complex(ways[best]), complex(spots[best]), bool(clash[best] and half)
