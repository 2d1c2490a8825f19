"""What a key means under the user's keyboard layout.

Text input is off outside text fields, or an input method would take the keys. So SDL tells only a key's
place, and its cap: what it types with no modifier. Places are named here by their caps on a US keyboard.
"""

import unicodedata
from string import ascii_lowercase, digits

import pygame

from game.ui.keys import Key, Press

_PLACES = {
    **dict(enumerate(f"{ascii_lowercase}1234567890", pygame.KSCAN_A)),
    **dict(enumerate("-=[]\\#;'`,./", pygame.KSCAN_MINUS)),
}
_NAMES = {
    "return": "enter",
    "page up": "pageup",
    "page down": "pagedown",
    **{f"[{symbol}]": symbol for symbol in f"{digits}+-."},  # the number pad
}
_MEANINGFUL = {*ascii_lowercase, *digits, *(chord for key in Key for chord in key.chords)}

_SHIFTED = {"/": "?", "=": "+"}
# The game's other symbols that need a modifier, by place. Alt stands for AltGr, and for a Mac's Option.
_ANY_LAYOUT = {
    **dict.fromkeys(("alt+8", "alt+5", "alt+[", "alt+f"), "["),
    **dict.fromkeys(("alt+9", "alt+6", "alt+]", "alt+g", "alt+-"), "]"),
}
# A family of layouts is known by one cap in one place. The first to list a stroke wins.
_FAMILIES = {
    (",", "m"): {"shift+m": "?", ",": ".", "shift+,": "."},  # AZERTY
    ("!", "/"): {"6": "-"},  # French
    ("б", ","): {"shift+7": "?", "shift+/": ","},  # Russian, Ukrainian
    ("@", "["): {"shift+;": "+"},  # Japanese
    ("*", "-"): {"shift+-": "?", "shift+4": "+"},  # Turkish
    ("ü", "-"): {"shift+,": "?", "shift+3": "+"},  # Hungarian
    ("ů", ";"): {"shift+,": "?", "1": "+", "shift+0": "0"},  # Czech
    ("$", "\\"): {"shift+1": "+"},  # Swiss
    ("-", "/"): {"shift+-": "?", "shift+0": "="},  # QWERTZ, Nordic, Spanish, Italian, Portuguese
}


def press_of(event: pygame.Event) -> Press:
    shift = "shift+" * bool(event.mod & pygame.KMOD_SHIFT)
    alt = event.mod & (pygame.KMOD_ALT | pygame.KMOD_MODE)
    # AltGr arrives as Ctrl+Alt on Windows.
    ctrl = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not alt
    place, cap = _PLACES.get(getattr(event, "scancode", 0), ""), _cap(event)
    name = _name(event, cap, place)
    if ctrl:
        return Press(f"ctrl+{shift}{name}")
    if alt and place:
        return Press(_ANY_LAYOUT.get(f"alt+{place}", f"alt+{name}"))
    if symbol := _symbol(shift + place):
        return Press(symbol, typed=symbol, also=name if name.isdigit() and not shift else "")
    if cap.isalpha():
        upper = bool(shift) != bool(event.mod & pygame.KMOD_CAPS)
        return Press(name, typed=cap.upper() if upper else cap)
    if not shift:
        return Press(name, typed=cap or name * (len(name) == 1))
    # On some layouts, digits take Shift.
    return Press(name if name.isdigit() else _SHIFTED.get(name, shift + name))


def _cap(event: pygame.Event) -> str:
    """Empty for a key that types nothing."""
    return chr(event.key) if 0 < event.key <= 0xFFFF and chr(event.key).isprintable() else ""


def _name(event: pygame.Event, cap: str, place: str) -> str:
    """A key goes by its cap. If that means nothing to the game, it stands in for a cap that is missing."""
    if not place:
        name = pygame.key.name(event.key)
        return _NAMES.get(name, name) or cap
    if place.isdigit():
        return place
    if cap in _MEANINGFUL:
        return cap
    other_alphabet = cap.isalpha() and not unicodedata.name(cap).startswith("LATIN")
    return place if other_alphabet or not _place_of(place) else cap


def _symbol(stroke: str) -> str:
    found = (symbols.get(stroke) for (cap, place), symbols in _FAMILIES.items() if _place_of(cap) == place)
    return next(filter(None, found), "")


def _place_of(cap: str) -> str:
    """Where the layout in use has this cap, if anywhere. pygame asks SDL that only to index this tuple."""
    return _PLACES.get(pygame.key.ScancodeWrapper(range(512))[ord(cap)], "")  # type: ignore[arg-type]
