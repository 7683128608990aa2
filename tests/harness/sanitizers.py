"""A second opinion on whether a program is undefined: GCC's ASan and UBSan, on the host."""

from pathlib import Path

from harness.steps import Command, Timeout, outcome_of, step

FLAGS = ["-O0", "-w", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover"]


def sanitizers_report(inputs: Command, scratch: Path) -> bool:
    step("gcc", ["gcc", *FLAGS, *inputs, "-o", "sanitized"], scratch)
    options = "ASAN_OPTIONS=detect_stack_use_after_return=1"
    try:
        errors = outcome_of(["env", options, "./sanitized"], scratch, seconds=20)[1]
    except Timeout:
        return False
    return "Sanitizer" in errors or "runtime error" in errors
