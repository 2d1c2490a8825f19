"""Every key, declared once. Dispatch, the hint bar, the help screen and the docs' table all read this."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
_ARROWS = " ".join(DIRECTIONS)
_SHIFT_ARROWS = " ".join(f"shift+{name}" for name in DIRECTIONS)
_CTRL_ARROWS = " ".join(f"ctrl+{name}" for name in DIRECTIONS)


class Key(Enum):
    """Each is its group, its cap, what it does, its chords, and whether holding it repeats."""

    VALUES = "Overlays", "V", "Value map", "v"
    POLICY = "Overlays", "P", "Greedy policy", "p"
    Q = "Overlays", "Q", "Q per action", "q"
    VISITS = "Overlays", "N", "Visits", "n"
    ERROR = "Overlays", "X", "Error against the optimum", "x"
    BESIDE = "Overlays", "B", "Split view", "b"
    PLAN = "Overlays", "I", "Planning, sweep by sweep", "i"
    LESSON = "Overlays", "L", "Lesson, last step or coach", "l"
    PANELS = "Overlays", "H", "Hide or show the panels", "h"
    FORMULA = "Overlays", "F", "Other form of the update", "f"
    NOTATION = "Overlays", "O", "Notation, one after another", "o"

    RUN = "Learning", "Space", "Run or pause", "space"
    STEP = "Learning", ".", "One step", ".", True
    STEP_BACK = "Learning", ",", "One step back", ",", True
    FASTER = "Learning", "+", "Faster", "+ =", True
    SLOWER = "Learning", "−", "Slower", "-", True
    FORGET = "Learning", "R", "Forget and start again", "r"
    AGENT = "Learning", "A", "Choose the agent", "a"
    TEACH = "Learning", "T", "Teach it your moves, or a demo's", "t"

    MOVE = "Board", "Arrows", "Move, push, or move the cursor", _ARROWS, True
    NUDGE = "Board", "Shift+arrows", "Move the cursor, or shove", _SHIFT_ARROWS, True
    USE = "Board", "Enter", "Press, paint, or toggle a wall", "enter"
    ZOOM_IN = "Board", "]", "Zoom in", "]", True
    ZOOM_OUT = "Board", "[", "Zoom out", "[", True
    FIND = "Board", "Ctrl+F", "Find a state in the table", "ctrl+f"
    PAN = "Board", "Ctrl+arrows", "Pan, or move the target", _CTRL_ARROWS, True

    BRUSH = "Editor", "1 to 9", "Choose the brush", "1 2 3 4 5 6 7 8 9"
    SHAPE = "Editor", "S", "Paint, line, rectangle or fill", "s"
    PEN = "Editor", "T", "Pen down or up", "t"
    ERASE = "Editor", "Del", "Erase", "delete backspace"
    JUMP = "Editor", "Shift+arrows", "Jump the cursor", _SHIFT_ARROWS, True
    EDGE = "Editor", "Home, End", "To an edge (also PgUp, PgDn)", "home end pageup pagedown"
    GENERATE = "Editor", "G", "Generate another maze", "g"
    ADD = "Editor", "S, A, O", "Add a state, action or outcome", "s a o"

    HINT = "Puzzles and home", "H", "A hint", "h"
    AGAIN = "Puzzles and home", "R", "Clear the answer, or try again", "r"
    ONWARD = "Puzzles and home", "PgDn", "Next puzzle, lesson or slide", "pagedown"
    BACKWARD = "Puzzles and home", "PgUp", "The slide before", "pageup"
    PUZZLES = "Puzzles and home", "P", "The puzzles", "p"
    COURSE = "Puzzles and home", "C", "The course", "c"
    OWN = "Puzzles and home", "Y", "Your levels", "y"

    HELP = "Screens", "F1 or ?", "All keys", "f1 ?"
    BACK = "Screens", "Esc", "Back", "escape"
    NEXT = "Screens", "Tab", "Next control (Shift: previous)", "tab shift+tab", True
    WATCH = "Screens", "W", "Watch", "w"
    EDIT = "Screens", "E", "Edit", "e"
    MATCH = "Screens", "M", "Match against the agent", "m"
    DEMOS = "Screens", "D", "Demos", "d"
    MENU = "Screens", "F10", "Menu and settings", "f10"
    FULL_SCREEN = "Screens", "F11", "Full screen", "f11"
    RECORD = "Screens", "F9", "Start or stop recording", "f9"
    SCREENSHOT = "Screens", "F12", "Screenshot", "f12"

    UNDO = "Files", "Ctrl+Z", "Undo", "ctrl+z", True
    REDO = "Files", "Ctrl+Y", "Redo", "ctrl+y ctrl+shift+z", True
    SAVE = "Files", "Ctrl+S", "Save", "ctrl+s"
    SAVE_AS = "Files", "Ctrl+Shift+S", "Save the level as", "ctrl+shift+s"
    SLIDE = "Files", "Ctrl+L", "Save the screen as a slide", "ctrl+l"
    OPEN = "Files", "Ctrl+O", "Open a file", "ctrl+o"
    NEW = "Files", "Ctrl+N", "New maze", "ctrl+n"
    NEW_MDP = "Files", "Ctrl+Shift+N", "New MDP", "ctrl+shift+n"
    COPY = "Files", "Ctrl+C", "Copy the level as text", "ctrl+c"
    PASTE = "Files", "Ctrl+V", "Paste a level or map", "ctrl+v"
    EXPORT = "Files", "Ctrl+E", "Export", "ctrl+e"
    RENAME = "Files", "F2", "Rename", "f2"
    DUPLICATE = "Files", "Ctrl+D", "Duplicate", "ctrl+d"
    DELETE = "Files", "Del", "Delete", "delete backspace"
    QUIT = "Files", "Ctrl+Q", "Quit", "ctrl+q"

    def __init__(self, group: str, cap: str, does: str, chords: str, repeats: bool = False) -> None:
        self.group, self.does, self.repeats = group, does, repeats
        self.cap = cap.replace("Ctrl", "Cmd") if sys.platform == "darwin" else cap
        self.chords = tuple(chords.split())


@dataclass(frozen=True)
class Press:
    """A key going down."""

    chord: str  # such as "v", "ctrl+z" or "shift+left"
    repeat: bool = False
    also: str = ""  # a second chord, for a key such as AZERTY's that has both "-" and "6" on it
    typed: str = ""  # what it would type, where that is known

    @property
    def direction(self) -> tuple[int, int]:
        """Right and up are 1."""
        return DIRECTIONS.get(self.chord.rpartition("+")[2], (0, 0))


@dataclass(frozen=True)
class Command:
    """What a key does now. Those with a `hint` show in the hint bar, where they can be clicked too."""

    key: Key
    action: Callable[[], object] | None = None
    hint: str = ""
    on_press: Callable[[Press], object] | None = None  # instead of `action`, where it matters which chord

    def run(self, press: Press) -> None:
        if self.on_press:
            self.on_press(press)
        elif self.action:
            self.action()
