"""Runs a student's file, and the files beside it that it imports.

Their folder never joins `sys.path`. Their modules get an `import` of their own, which finds neighbours in a
private package, so their `game.py` or `agents.py` is theirs alone.
"""

import ast
import builtins
import sys
import zlib
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from game.files.storage import read_bytes
from game.play.student.guard import AgentError, blamed
from game.play.student.watchdog import OWN_MODULE, EndlessLoop

_LARGEST_FILE = 2**20
_LET_THROUGH = "try: pass\nexcept __endless_loop__: raise"


class OwnCode:
    """The files as they were when first read. Each `run` is afresh, so runs share no variables."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.texts: dict[Path, bytes] = {}
        self.files = {path}  # all that were ever asked for, whether or not they worked
        self._folder = str(path.resolve().parent)
        self._package = f"{OWN_MODULE}_{zlib.crc32(ascii(self._folder).encode()):x}"
        self.compiled(path)

    def compiled(self, path: Path) -> CodeType:
        self.files.add(path)
        if path not in self.texts:
            self.texts[path] = read_bytes(path, _LARGEST_FILE)
        if b"\0" in self.texts[path]:
            raise AgentError(str(path), None, "holds null bytes, as UTF-16 does; save it as UTF-8")
        try:
            tree = _stoppable(ast.parse(self.texts[path], str(path)))
            return compile(tree, str(path), "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise blamed(str(path), error) from None

    def run(self) -> ModuleType:
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        for name in [name for name in sys.modules.copy() if name.startswith(f"{self._package}.")]:
            del sys.modules[name]
        PathFinder.invalidate_caches()
        spec = ModuleSpec(self._package, None, loader_state=self)
        spec.submodule_search_locations = [self._folder]
        sys.modules[self._package] = module_from_spec(spec)
        module = sys.modules[OWN_MODULE] = ModuleType(OWN_MODULE)
        self.execute(module, self.path)
        return module

    def execute(self, module: ModuleType, path: Path) -> None:
        ours = {"__import__": self._import, "print": _print_aside, "__endless_loop__": EndlessLoop}
        vars(module).update(__file__=str(path), __builtins__=vars(builtins) | ours)
        exec(self.compiled(path), vars(module))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        first = name.partition(".")[0]
        if level or not self._is_neighbour(first):
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self._package}.{name}", fromlist=fromlist)
        return module if fromlist else sys.modules[f"{self._package}.{first}"]

    def _is_neighbour(self, name: str) -> bool:
        """An agent called `random.py` hides nothing, and nor does Qarcade's own checkout."""
        if name in sys.stdlib_module_names or not (spec := PathFinder.find_spec(name, [self._folder])):
            return False
        if spec.origin is None or name == self.path.stem:  # a plain folder, or the file itself
            return name not in sys.modules and find_spec(name) is None
        loaded = getattr(sys.modules.get(name), "__file__", None)
        return not (loaded and Path(loaded).resolve() == Path(spec.origin))


class _Loader(SourceFileLoader):
    """Reads no `.pyc`, which misses a second save within one second."""

    code: OwnCode

    def exec_module(self, module: ModuleType) -> None:
        self.code.execute(module, Path(self.path))


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if not (name.startswith(OWN_MODULE) and path):
            return None
        spec, package = PathFinder.find_spec(name, path), find_spec(name.partition(".")[0])
        if spec and package and isinstance(spec.loader, SourceFileLoader):
            spec.loader = loader = _Loader(name, spec.loader.path)
            loader.code = package.loader_state
        return spec


def _stoppable(tree: ast.Module) -> ast.Module:
    """A bare `except:` inside an endless loop would swallow the exception that is to end it."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Try) and node.handlers:
            handler = next(n for n in ast.walk(ast.parse(_LET_THROUGH)) if isinstance(n, ast.ExceptHandler))
            for part in ast.walk(handler):
                ast.copy_location(part, node.handlers[0])
            node.handlers.insert(0, handler)
    return tree


def _print_aside(*values: Any, file: Any = None, **options: Any) -> None:
    """Standard output is kept for results, which may be JSON."""
    print(*values, file=file or sys.stderr, **options)
