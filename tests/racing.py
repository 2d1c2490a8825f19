"""Plays matches with no window."""

KEYS = [(0, 1), (1, 0), (0, -1), (-1, 0)]  # the arrows for up, right, down and left


def quiet(progress):
    pass


def finish_round(match, choose):
    while match.phase in ("countdown", "playing"):
        if match.phase == "playing" and not match.you.finished:
            match.steer(*KEYS[choose(match.you.observation)])
        match.update(1.0)


def play_round(match, choose):
    match.next_round()
    finish_round(match, choose)
