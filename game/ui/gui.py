"""Focus, hover and dragging. Widgets register a Control as they draw; input goes to the last frame's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from pygame import FRect, Vector2

from game.ui.canvas import Canvas
from game.ui.keys import Key, Press
from game.ui.theme import CONTROL_RADIUS


@dataclass(frozen=True)
class Pointer:
    phase: Literal["down", "drag", "up"]
    at: Vector2
    moved: Vector2
    button: int  # 1 left, 2 middle, 3 right


@dataclass
class Control:
    name: str  # the same from frame to frame, and unlike any other on screen
    rect: FRect
    press: Callable[[], object] | None = None  # a click, or Enter
    pointer: Callable[[Pointer], object] | None = None  # owns a drag from start to end
    key: Callable[[Press], bool] | None = None  # gets keys first while focused; true if it used one
    wheel: Callable[[float], object] | None = None
    focusable: bool = True
    tip: str = ""
    clip: FRect | None = None
    typing: Callable[[Press], bool] | None = None  # like `key`, while the mouse is aimed at it
    text: Callable[[str], object] | None = None  # gets what is typed while it is focused

    def under(self, at: Vector2) -> bool:
        return self.rect.collidepoint(at) and (self.clip is None or self.clip.collidepoint(at))


class Gui:
    """One for each scene."""

    canvas: Canvas

    def __init__(self) -> None:
        self.now = 0.0  # seconds, for animation
        self.controls: list[Control] = []
        self.focus: str | None = None  # only keys set it, so that a click leaves the arrows to the game
        self.mouse: Vector2 | None = None
        self.hovered: Control | None = None
        self.hovered_since = 0.0
        self.aimed: str | None = None  # the control that the mouse was last on, until keys go elsewhere
        self.dragging: tuple[Control, int] | None = None
        self.stroke = object()  # new with each click or key press; changes within one undo together
        self.scrolls: dict[str, tuple[float, float]] = {}  # offset and content height
        self.revealed: str | None = None  # the focus that was last scrolled into view
        self.animating = False  # something asked for another frame
        self.still = False  # drawing a picture: nothing may be left for a later frame
        self.single = False  # and that picture is no frame of a film
        self.partial = False  # drawing over the last frame: a view clears what it redraws
        self.late: list[Callable[[], object]] = []  # drawn over everything else
        self.caret: FRect | None = None  # of the text field that takes typing, if one is drawn
        self.composing = ""  # what an input method has so far, which is not yet text
        self._clip: FRect | None = None

    def begin(self, canvas: Canvas, now: float) -> None:
        self._update_hover()
        self.canvas, self.now, self.controls, self.animating, self.late = canvas, now, [], False, []
        self.caret = None

    def end(self) -> None:
        for draw in self.late:
            draw()
        if self.focused is None:
            self.focus = None

    def add(self, control: Control) -> bool:
        """Register a control. Returns whether the mouse is on it."""
        control.clip = self._clip
        self.controls.append(control)
        return self.hovered is not None and self.hovered.name == control.name

    def hides(self, rect: FRect) -> bool:
        """Whether it is scrolled out of sight, and need not be drawn."""
        return self._clip is not None and not self._clip.colliderect(rect)

    def ring(self, name: str, rect: FRect, radius: float = CONTROL_RADIUS) -> None:
        """Show the keyboard's focus, if this control has it."""
        if self.focus == name:
            self.canvas.box(rect.inflate(6, 6), self.canvas.theme.text, radius + 3, 2)

    @contextmanager
    def clipped(self, rect: FRect) -> Iterator[None]:
        outer, self._clip = self._clip, rect
        try:
            with self.canvas.clipped(rect):
                yield
        finally:
            self._clip = outer

    @property
    def focused(self) -> Control | None:
        return next((control for control in self.controls if control.name == self.focus), None)

    def mouse_moved(self, at: Vector2 | None) -> None:
        moved = at - self.mouse if at is not None and self.mouse is not None else Vector2()
        self.mouse = at
        if at is not None and not self.dragging and (control := self._top(at)):
            self.aimed = control.name
        if self.dragging and at is not None and (handle := self.dragging[0].pointer):
            handle(Pointer("drag", at, moved, self.dragging[1]))

    def mouse_down(self, at: Vector2, button: int) -> None:
        if self.dragging:
            return
        self.mouse, self.focus, self.stroke = at, None, object()
        if control := self._top(at):
            self.dragging, self.aimed = (control, button), control.name
            if control.pointer:
                control.pointer(Pointer("down", at, Vector2(), button))

    def mouse_up(self, at: Vector2, button: int) -> None:
        if not self.dragging or self.dragging[1] != button:
            return
        control, self.dragging = self.dragging[0], None
        if control.pointer:
            control.pointer(Pointer("up", at, Vector2(), button))
        elif control.press and button == 1 and control.under(at):
            control.press()

    def let_go(self) -> None:
        """End any drag, as when another scene takes over the mouse."""
        if self.dragging and self.dragging[0].pointer and self.mouse is not None:
            self.mouse_up(self.mouse, self.dragging[1])
        self.dragging = self.mouse = None

    def mouse_wheel(self, clicks: float) -> None:
        for control in reversed(self.controls):
            if control.wheel and self.mouse is not None and control.under(self.mouse):
                control.wheel(clicks)
                return

    def key(self, press: Press) -> bool:
        """Offer a key to the controls. Returns whether they used it."""
        control = self.focused
        aimed = next((other for other in self.controls if other.name == self.aimed), None)
        in_use = self.caret or (control and control.typing)
        if aimed and aimed.typing and not in_use and aimed.typing(press):
            return True
        self.aimed = None
        if press.chord in Key.NEXT.chords:
            names = [control.name for control in self.controls if control.focusable]
            step = 1 if press.chord == "tab" else -1
            place = names.index(self.focus) if self.focus in names else min(-step, 0)
            self.focus = names[(place + step) % len(names)] if names else None
        elif control is None:
            return False
        elif control.key and control.key(press):
            pass
        elif press.chord in Key.USE.chords and control.press:
            if not press.repeat:
                control.press()
        elif press.chord in Key.MOVE.chords:
            self._focus_toward(control, Vector2(press.direction[0], -press.direction[1]))
        else:
            return False
        return True

    def _focus_toward(self, origin: Control, direction: Vector2) -> None:
        def cost(control: Control) -> tuple[bool, float]:
            ours, theirs = origin.rect, control.rect
            apart_x = max(theirs.left - ours.right, ours.left - theirs.right, 0)
            apart_y = max(theirs.top - ours.bottom, ours.top - theirs.bottom, 0)
            along, across = (apart_x, apart_y) if direction.x else (apart_y, apart_x)
            # Stay within a scrolling list for as long as it goes on.
            leaves = control.clip != origin.clip or across > 0
            return leaves, along + 3 * across + Vector2(theirs.topleft).distance_to(ours.topleft) / 100

        def ahead(control: Control) -> bool:
            reach = (origin.rect.w if direction.x else origin.rect.h) / 2
            return (
                control.focusable
                and (Vector2(control.rect.center) - origin.rect.center).dot(direction) > reach
            )

        self.focus = min(filter(ahead, self.controls), key=cost, default=origin).name

    def _top(self, at: Vector2) -> Control | None:
        usable = (control for control in reversed(self.controls) if control.press or control.pointer)
        return next((control for control in usable if control.under(at)), None)

    def _update_hover(self) -> None:
        over = self.dragging[0] if self.dragging else None if self.mouse is None else self._top(self.mouse)
        if (over and over.name) != (self.hovered and self.hovered.name):
            self.hovered_since = self.now
        self.hovered = over
