"""Running commands, and many checks at once, with failures that say what went wrong."""

import multiprocessing
import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

Command = Sequence[str | Path]
Job = TypeVar("Job")
Result = TypeVar("Result")
CORES = len(os.sched_getaffinity(0))


class Failure(Exception):
    """A check did not hold."""


class Timeout(Failure):
    """A command did not end."""


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Failure(f"{what}: {found!r}, not {wanted!r}")


def step(
    what: str,
    command: Command,
    folder: Path | None = None,
    seconds: float = 60,
    errors_to: Path | None = None,
) -> bytes:
    """Runs a command that must succeed, and returns what it printed."""
    pipe = subprocess.PIPE
    try:
        # In a group of its own, so that the emulator under `dagcc run` can be ended with it.
        process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, process_group=0
        )
    except FileNotFoundError:
        raise Failure(f"{what}: {command[0]} is missing; ./dev installs it") from None
    with process:
        try:
            printed, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise Timeout(f"{what}: no end in {seconds:g} s") from None
    if process.returncode != 0:
        lines = errors.decode(errors="replace").strip().splitlines() or [""]
        reason = next((line for line in lines if "error" in line.lower()), lines[0])
        raise Failure(f"{what}: exit {process.returncode} {reason[:240]}")
    if errors_to:
        errors_to.write_bytes(errors)
    return printed


def outcome_of(command: Command, folder: Path, seconds: float = 120) -> tuple[int, str]:
    """Runs a command that may fail, and returns its exit status and its standard error."""
    try:
        ended = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE, timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise Timeout(f"{command[0]}: no end in {seconds:g} s") from None
    return ended.returncode, ended.stderr.decode(errors="replace")


def in_parallel(
    work: Callable[[Job, Path], Result], jobs: Iterable[Job]
) -> Iterator[tuple[Job, Result | Failure]]:
    """Gives each job a scratch folder. The outcomes come in the order of the jobs."""

    def attempt(job: Job) -> tuple[Job, Result | Failure]:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                return job, work(job, Path(scratch))
            except Failure as failure:
                return job, failure

    with ThreadPoolExecutor(CORES) as pool:
        yield from pool.map(attempt, jobs)


def in_processes(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """For work that enters a sandbox between fork and exec, which is not safe among threads. The
    results are in the order of the jobs. Within a worker the cores are taken already."""
    if len(jobs) < 2 or multiprocessing.current_process().daemon:
        return list(map(work, jobs))
    with multiprocessing.get_context("fork").Pool(CORES) as pool:
        return pool.map(work, jobs, chunksize=1)


def tally(verdicts: list[bool]) -> int:
    """Prints the totals and returns an exit code. Having nothing to check is a failure too."""
    print(f"{verdicts.count(True)} passed, {verdicts.count(False)} failed")
    return 0 if verdicts and all(verdicts) else 1


def check_all(check: Callable[[Job, Path], object], jobs: Iterable[Job]) -> int:
    """Lists the failures and returns an exit code."""
    verdicts = []
    for job, outcome in in_parallel(check, jobs):
        verdicts.append(not isinstance(outcome, Failure))
        if not verdicts[-1]:
            print(f"{job}: {outcome}", flush=True)
    return tally(verdicts)
