"""Plays matches with no window."""

from dataclasses import replace

from game.worlds.catalogue import world_of

KEYS = [(0, 1), (1, 0), (0, -1), (-1, 0)]  # the arrows for up, right, down and left


def quiet(progress):
    pass


def offered(level, title):
    return next(offer for offer in world_of(level).matches() if offer.title == title)


def plain_race(level):
    """With no changing of walls."""
    return replace(offered(level, "Race"), changes=0)


def finish_round(match, choose):
    while match.playing:
        if match.phase == "playing" and not match.you.finished:
            match.steer(*KEYS[choose(match.you.observation)])
        match.update(1.0)


def play_round(match, choose):
    match.next_round()
    finish_round(match, choose)
