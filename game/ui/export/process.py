"""Exports in a process of its own: a thread would share the window's fonts, and take its frames."""

import signal
from contextlib import suppress
from multiprocessing.connection import Connection

from agents.support.errors import InputError
from game.play.jobs import OnProgress
from game.play.processes import WORKERS
from game.ui.export.order import Order, export

_NAP = 0.05


def export_apart(order: Order, report: OnProgress) -> None:
    """Like `export`. It only waits, so call it from a Job."""
    listening, telling = WORKERS.Pipe(duplex=False)
    child = WORKERS.Process(target=_work, args=(order, telling))
    child.start()
    telling.close()
    share = 0.0
    try:
        while True:
            report(share)
            if listening.poll(_NAP):
                news = listening.recv()
                if news is None:
                    return
                if isinstance(news, str):
                    raise InputError(news)
                share = news
    except EOFError:
        raise InputError(f"{order.target}: the export stopped unexpectedly") from None
    finally:
        listening.close()  # the child's next report fails, and it clears up after itself
        child.join()


def _work(order: Order, telling: Connection) -> None:
    """Sends shares done, and then None or what went wrong."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the game to answer
    with suppress(OSError):
        try:
            export(order, telling.send)
        except InputError as error:
            telling.send(str(error))
        else:
            telling.send(None)
