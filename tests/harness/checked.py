"""Runs right programs under `dagcc run --check` and `--check-passes`. None may be accused."""

import sys
from pathlib import Path

from harness.cases import Trial, trials_from_command_line
from harness.programs import check as check_runs
from harness.steps import Failure, check_all

# The programs that must stop instead, and a part of the message.
EXPECTED = {
    "extended-asm": "assembly",
    "other-builtins": "thread_pointer",
    "query-builtins": "return_address",
    "symbol-attributes": "__start_",
    "layout-library-runs-into-next-field": "runtime error",
}
EXPECTED_ON_ARM = {"wide-offsets-and-times": "__timegm64"}


def check(trial: Trial, scratch: Path) -> None:
    expected = EXPECTED | (EXPECTED_ON_ARM if trial.setting.target == "armv7" else {})
    message = expected.get(str(trial.case))
    try:
        check_runs(trial, scratch)
    except Failure as failure:
        if message and message in str(failure):
            return
        raise
    if message:
        raise Failure(f"it runs, though it should stop with {message!r}")


if __name__ == "__main__":
    sys.exit(check_all(check, trials_from_command_line(__doc__)))
