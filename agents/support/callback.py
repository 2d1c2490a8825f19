"""Lets a kernel call a bound method that its arguments hold. Any exception passes through the kernel.

numba's `objmode` does this too, but compiles its block again in every process.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np


def call(method: Callable[..., int], numbers: tuple[Any, ...]) -> int:
    """It gets Python's own numbers, whether or not the caller is compiled."""
    return method(*[each.item() if isinstance(each, np.generic) else each for each in numbers])


@cache
def type_of_methods() -> Any:
    """numba's. A kernel with one among its arguments must keep the GIL."""
    from numba import types
    from numba.core import cgutils
    from numba.extending import intrinsic, overload

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        numbers = zip(signature.args[1], cgutils.unpack_tuple(builder, args[1]), strict=True)
        boxed = [python.from_native_value(*number) for number in numbers]
        returned = python.call_function_objargs(args[0], boxed)
        for each in boxed:
            python.decref(each)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, returned)):
            context.call_conv.return_exc(builder)
        number = python.long_as_longlong(returned)
        python.decref(returned)
        return number

    native = intrinsic(lambda context, method, numbers: (types.int64(method, numbers), emit))
    overload(call, jit_options={"_nrt": False})(
        lambda method, numbers: lambda method, numbers: native(method, numbers)
    )
    return types.Object(object)
