"""numba, with a cache that notices an edit to any compiled source."""

import atexit
import hashlib
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.extending import overload

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

_entry_points: dict[object, Callable[..., Any]] = {}


def compiled(function: F) -> F:
    """Compile a function on first use, and keep it for later runs."""
    return _jit(function)


def kernel(function: F) -> F:
    """Compile a function that makes no arrays, and so need not count references to them."""
    return _jit(function, _nrt=False)


def inlined(function: F) -> F:
    """Compile a small kernel into each of its callers."""
    return _jit(function, _nrt=False, forceinline=True)


def spliced(function: F) -> F:
    """Copy a function's text into its callers, which lets it return a slice to a kernel."""
    return _jit(function, inline="always")


def by_first_type(choices: Mapping[type, Any]) -> Callable[..., Any]:
    """One name for several kernels, among which the class of the first argument chooses."""

    def choose(*arguments: object) -> Any:
        return choices[type(arguments[0])](*arguments)

    def choose_at_compile_time(*kinds: Any) -> Callable[..., Any]:
        chosen = choices[kinds[0].instance_class]
        return lambda *arguments: chosen(*arguments)

    options = {"_nrt": False, "forceinline": True, "no_cpython_wrapper": True}
    overload(choose, jit_options=options, strict=False)(choose_at_compile_time)
    return choose


def bound(function: Callable[..., T], *parts: object, then: tuple[object, ...]) -> Callable[..., T]:
    """A kernel with its first arguments filled in; the rest will have the types of `then`.

    Working out the types of a machine's arrays on every call costs more than a relay bank's whole
    step, so they are worked out once. They must be the same wherever the kernel is bound.
    """
    if function not in _entry_points:
        signature = tuple(map(numba.typeof, (*parts, *then)))
        _entry_points[function] = cast(Any, function).compile(signature)
    # NumPy would describe all of a record's fields on each call, and numba needs only its bytes.
    plain = (np.frombuffer(part, np.uint8) if isinstance(part, np.void) else part for part in parts)
    return partial(_entry_points[function], *plain)


def _jit(function: F, **options: object) -> F:
    # numba reads its folder as it wraps a function, so other people's functions keep theirs.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_cache_folder())
    try:
        options |= {"cache": True, "nogil": True, "no_cfunc_wrapper": True}
        return cast(F, numba.njit(error_model="numpy", **options)(function))
    finally:
        numba.config.CACHE_DIR = theirs


@cache
def _cache_folder() -> Path:
    """A folder named for all the compiled sources.

    numba checks only a function's own file, so an edit to the rule would reach one engine and
    leave the other as it was.
    """
    package = Path(__file__).parent
    sim = package / "sim" if (package / "sim").is_dir() else package.parent / "sim"
    sources = {path.read_bytes() for folder in (package, sim) for path in folder.rglob("*.py")}
    digest = hashlib.sha256(b"".join(sorted(s for s in sources if b"mark1.compiled" in s)))
    root = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("mark1"))
    folder = root / digest.hexdigest()[:16]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        folder = Path(tempfile.mkdtemp(prefix="mark1-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


class _Announcer(event.Listener):  # type: ignore[misc]
    """Logs once that the wait is for the compiler, which only a cache miss starts."""

    announced = False

    def on_start(self, started: Any) -> None:
        if not self.announced and started.data["dispatcher"].__module__.startswith("mark1"):
            self.announced = True
            logging.getLogger("mark1").info(
                "Compiling for this computer. Later runs start at once."
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
