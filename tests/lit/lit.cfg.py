"""How lit finds and runs the tests in this folder. The compiler under test is $DAGCC."""

import os
from pathlib import Path

import lit.formats

config = globals()["config"]
here = Path(__file__).resolve().parent
root = here.parent.parent
dagcc = Path(os.environ.get("DAGCC", root / "build" / "dagcc")).resolve()

config.name = "dagcc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".i", ".ll", ".s", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(dagcc.parent / "lit")

# `not`, `count` and `split-file` have no versioned names on the usual path.
config.environment["PATH"] = os.pathsep.join(["/usr/lib/llvm-19/bin", os.environ["PATH"]])
config.environment["DAGCC"] = str(dagcc)
config.substitutions += [
    ("%dagcc", str(dagcc)),
    ("%check", "FileCheck-19"),
    ("%opt", "opt-19"),
    ("%lli", "lli-19"),
    ("%exits", f"bash {here / 'exits.sh'}"),
    ("%gdb", f"env PYTHONPATH={root / 'tests'} python3 -m harness.debugger"),
    ("%root", str(root)),
]
