"""numba, with a cache that notices an edit to any compiled source."""

import hashlib
import logging
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event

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


def bound(function: Callable[..., T], *parts: object, then: tuple[object, ...]) -> Callable[..., T]:
    """A kernel with its first arguments filled in; the rest will have the types of `then`.

    Working out the types of a machine's arrays on every call costs more than a relay bank's whole
    step, so they are worked out once. They must be the same wherever the kernel is bound.
    """
    if function not in _entry_points:
        signature = tuple(map(numba.typeof, (*parts, *then)))
        _entry_points[function] = cast(Any, function).compile(signature)
    return partial(_entry_points[function], *parts)


def _jit(function: F, **options: bool) -> F:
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
    return folder if os.access(folder, os.W_OK) else Path(tempfile.mkdtemp(prefix="mark1-"))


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
