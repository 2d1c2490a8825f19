"""Tells numba what kernels may call."""

import inspect
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_methods: set[str] = set()  # one lookup serves every class's method of a name


@cache
def _inlining() -> dict[str, Any]:
    from agents.support.inlining import InlineCompiler

    return {
        "jit_options": OPTIONS | {"forceinline": True, "pipeline_class": InlineCompiler},
        "strict": False,
    }


def register(function: Callable[..., Any]) -> None:
    """Let kernels call this function, or method of a NamedTuple."""
    from numba.extending import overload

    if "." in function.__qualname__:
        _register_method(function)
    else:
        overload(function, **_inlining())(lambda *args, **kwargs: function)


@cache
def register_hints(unsigned: object, prefetch: object, switch_point: object) -> None:
    """In machine code these mean something other than their Python."""
    from llvmlite import ir
    from numba import types
    from numba.extending import intrinsic, overload

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        address, flag = (
            builder.bitcast(builder.gep(data, [args[1]]), ir.IntType(8).as_pointer()),
            ir.IntType(32),
        )
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, flag(0), flag(3), flag(1)])  # to read, to keep near, and as data

    fetch = intrinsic(lambda context, array, index: (types.void(array, types.intp), emit))
    overload(prefetch, **_inlining())(lambda array, index: lambda array, index: fetch(array, index))
    overload(switch_point, **_inlining())(lambda: lambda: None)
    overload(unsigned, **_inlining())(lambda index: lambda index: np.uint32(index))


def _register_method(method: Callable[..., Any]) -> None:
    from numba import types
    from numba.extending import overload, overload_method

    name = method.__name__

    def find(self: Any, *args: Any) -> Any:
        return vars(self.instance_class).get(name) if isinstance(self, types.BaseNamedTuple) else None

    if name in _methods:
        return
    _methods.add(name)
    vars(find)["__signature__"] = inspect.signature(method)  # numba matches arguments by it
    if name.startswith("__"):
        overload(getattr(operator, name), **_inlining())(find)
    else:
        overload_method(types.BaseNamedTuple, name, **_inlining())(find)
