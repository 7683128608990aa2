"""Asks dagcc's self-check where a wrong result comes from."""

from pathlib import Path

from harness.steps import Command, Timeout, outcome_of


def blame(dagcc: Command, inputs: Command, scratch: Path) -> str:
    """The first pass at fault, the program's own undefined behaviour, or that no IR pass is."""
    compiler = [word for word in dagcc if word not in ("--check", "--check-passes")]
    try:
        _, errors = outcome_of([*compiler, "run", "--check-passes", *inputs], scratch)
    except Timeout:
        return "the self-check did not end"
    lines = errors.splitlines() or [""]
    return next((line for line in lines if "error" in line), lines[-1])
