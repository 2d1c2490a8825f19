"""Halves the time to compile a kernel. Importing this imports numba.

numba optimises each function that a kernel calls and makes machine code of it, callees included, at every
depth. Ours are all inlined, so that work is thrown away: only the kernel itself needs it.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Codegen:
    """Stands in for numba's. A function with no machine code has no address to note its globals at."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def set_env(self, name: str, environment: Any) -> None:
        pass


class _ToBeInlined(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class InlineCompiler(Compiler):  # type: ignore[misc]
    """For a function that is only ever called from a kernel."""

    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing, target, library or _ToBeInlined(_Codegen(target.codegen()), "inline"), *rest)
