"""A second opinion on whether a program is undefined: GCC's ASan and UBSan, on the host."""

from pathlib import Path

from harness.steps import Command, outcome_of, step

FLAGS = ["-O0", "-w", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover"]


def sanitizers_report(inputs: Command, scratch: Path) -> bool:
    step("gcc", ["gcc", *FLAGS, *inputs, "-o", "sanitized"], scratch)
    options = "ASAN_OPTIONS=detect_stack_use_after_return=1"
    errors = outcome_of(["env", options, "./sanitized"], scratch)[1]
    return "Sanitizer" in errors or "runtime error" in errors
