"""Cutting rectangles into smaller ones. Each `take_` shrinks its argument and returns the piece."""

from pygame import FRect

from game.ui.theme import GAP


def take_top(rect: FRect, height: float, gap: float = 0) -> FRect:
    piece = FRect(rect.x, rect.y, rect.w, height)
    rect.update(rect.x, rect.y + height + gap, rect.w, rect.h - height - gap)
    return piece


def take_bottom(rect: FRect, height: float, gap: float = 0) -> FRect:
    piece = FRect(rect.x, rect.bottom - height, rect.w, height)
    rect.h -= height + gap
    return piece


def take_left(rect: FRect, width: float, gap: float = 0) -> FRect:
    piece = FRect(rect.x, rect.y, width, rect.h)
    rect.update(rect.x + width + gap, rect.y, rect.w - width - gap, rect.h)
    return piece


def take_right(rect: FRect, width: float, gap: float = 0) -> FRect:
    piece = FRect(rect.right - width, rect.y, width, rect.h)
    rect.w -= width + gap
    return piece


def inset(rect: FRect, sides: float, ends: float | None = None) -> FRect:
    return rect.inflate(-2 * sides, -2 * (sides if ends is None else ends))


def columns(rect: FRect, count: int, gap: float = GAP) -> list[FRect]:
    width = (rect.w - gap * (count - 1)) / count
    return [FRect(rect.x + index * (width + gap), rect.y, width, rect.h) for index in range(count)]


def rows(rect: FRect, count: int, gap: float = GAP) -> list[FRect]:
    height = (rect.h - gap * (count - 1)) / count
    return [FRect(rect.x, rect.y + index * (height + gap), rect.w, height) for index in range(count)]


def centred(rect: FRect, width: float, height: float) -> FRect:
    return FRect(rect.centerx - width / 2, rect.centery - height / 2, width, height)
