"""A student's code that is in memory already, as in a notebook."""

import inspect

from agents.parts import Parts
from game.play.student.host import Host
from game.play.student.hosted import Hosted
from game.play.student.watchdog import adopt


def adopted(code: object) -> str:
    """From now on, the lines of a class, a function or a module are a student's. Returns its file."""
    if inspect.ismodule(code):
        adopt(vars(code))
        return getattr(code, "__file__", None) or code.__name__
    parts = [code]
    if inspect.isclass(code):
        parts = [*vars(code).values(), *(getattr(code, name, None) for name in ("__init__", "act", "learn"))]
    functions = list(filter(inspect.isfunction, (inspect.unwrap(part) for part in parts if callable(part))))
    for function in functions:
        adopt(function.__globals__)
    return functions[0].__code__.co_filename if functions else getattr(code, "__name__", "")


class OwnClass:
    """Builds an agent, as a method does. A copy in another process would copy its random generators too."""

    def __init__(self, kind: type) -> None:
        self.file, self._kind = adopted(kind), kind

    def __call__(self, parts: Parts) -> Hosted:
        return Host(self.file, lambda: self._kind, parts).agent()
