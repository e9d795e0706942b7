"""Sharing pieces of work among this computer's cores, or among the workers of a Dask cluster."""

import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from importlib.metadata import version
from typing import Any, NamedTuple, TypeVar

from mark1.errors import InputError
from mark1.settings import Settings
from mark1.sim.fast.engine import obstacle_to_training

T = TypeVar("T")
Shared = TypeVar("Shared")

MAX_JOBS = 1024
_WORTH_PROCESSES_S = 3.0  # each takes about a second to start
_WORTH_THREADS_S = 0.2
_MOST_THREADS = 4  # more would queue for the interpreter
_LONG_S = 1.0
_CLUSTER_WAIT_S = 10


class Piece(NamedTuple):
    """Some work. A guess at its time that is out by ten times does little harm."""

    task: Any
    seconds: float
    compiled: bool
    """Whether nearly all of that time is in compiled code, which threads can share."""


def guess_seconds(settings: Settings, cards: int, classes: int) -> float:
    """Roughly how long one machine takes to wire and train."""
    s = settings
    exposures = cards * (1 + s.copies) * (1 + min(s.passes, 20 + s.passes // 10))
    wires = s.a_units * (s.excitatory + s.inhibitory)
    each = 5e-8 + 2e-10 * s.a_units * (1 if s.readout == "code" else 1 + classes / 8)
    each += 2e-4 if obstacle_to_training(s) else 3e-6 * bool(s.copies)
    return 1e-5 + wires * (2e-7 if s.wiring == "focal" else 2e-8) + exposures * each


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(
            f"jobs cannot be {jobs}. It takes 1 to {MAX_JOBS:,}; leave it out to use every core."
        )


def share_out(
    work: Callable[[Shared, Any], T],
    shared: Shared,
    pieces: Sequence[Piece],
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[T, None, None]:
    """`work(shared, piece.task)` for each piece, as they finish. Workers get `shared` once.

    Work starts here, and goes to workers only once its pace shows that they would repay starting.
    """
    if scheduler and pieces:
        with _cluster(scheduler, shared):
            yield from _in_parallel(work, shared, pieces, n_jobs=-1)
        return
    from joblib import cpu_count

    jobs = min(jobs or cpu_count(), len(pieces))
    # A thread cannot be stopped, so Ctrl-C would have to wait for a long piece.
    threads = jobs <= _MOST_THREADS and all(p.compiled and p.seconds < _LONG_S for p in pieces)
    worth_s = _WORTH_THREADS_S if threads else _WORTH_PROCESSES_S
    waiting, left_s = deque(pieces), sum(piece.seconds for piece in pieces)
    taken_s = guessed_s = 0.0
    while waiting:
        slow = waiting[0].seconds > _LONG_S or taken_s * left_s > worth_s * guessed_s
        if slow and jobs > 1 and len(waiting) > 1:
            break
        piece, started = waiting.popleft(), time.perf_counter()
        yield work(shared, piece.task)
        left_s -= piece.seconds
        if piece is not pieces[0]:  # which also loaded the compiled code
            taken_s += time.perf_counter() - started
            guessed_s += piece.seconds
    if waiting and threads:
        yield from _in_parallel(work, shared, waiting, n_jobs=jobs, prefer="threads")
    elif waiting:
        # Read-only cards would need every loop compiled again, so the map is copy-on-write.
        yield from _in_parallel(work, shared, waiting, n_jobs=jobs, mmap_mode="c")


def _in_parallel(
    work: Callable[[Shared, Any], T], shared: Shared, pieces: Sequence[Piece], **how: object
) -> Iterator[T]:
    from joblib import Parallel, delayed

    warnings.filterwarnings("ignore", r"\d+ tasks ", module="joblib")  # of stopping part way
    run = Parallel(return_as="generator_unordered", batch_size=1, **how)
    with _deaf_to_ctrl_c():
        results = run(delayed(work)(shared, piece.task) for piece in pieces)
    with closing(results):
        yield from results


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Processes started here stay deaf, and are stopped by this one without a traceback each."""
    with ExitStack() as afterwards:
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGINT, signal.SIG_IGN)
            afterwards.callback(signal.signal, signal.SIGINT, before)
        yield


@contextmanager
def _cluster(address: str, shared: object) -> Iterator[None]:
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "A scheduler needs Dask. Install it with: pip install 'mark1-perceptron[cluster]'"
        ) from error
    try:
        client = Client(address, timeout=_CLUSTER_WAIT_S)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}: {error}. Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, _CLUSTER_WAIT_S)
        except TimeoutError as error:
            raise InputError(
                f"The scheduler at {address} has no workers. Start some: dask worker {address}"
            ) from error
        ours = version("mark1-perceptron")
        for worker, theirs in client.run(version, "mark1-perceptron", on_error="return").items():
            if theirs != ours:
                raise InputError(f"The worker {worker} does not have mark1 {ours}. Install it.")
        with parallel_config(backend="dask", client=client, scatter=[shared]):
            yield
