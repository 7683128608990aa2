"""Checks that the includes below a source folder run one way, as docs/architecture.md lays out."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each layer may also include itself, and whatever the layers listed for it may.
RESTS_ON: dict[str, list[str]] = {
    "support": [],
    "run/libc": ["support"],
    "run/sunway": ["run/libc"],
    "run/interpreter": ["run/libc", "ir"],
    "ir": ["support"],
    "frontend": ["ir"],
    "analysis": ["ir"],
    "opt": ["analysis"],
    "machine": ["ir"],
    "dag": ["machine", "analysis"],
    "codegen": ["dag"],
    "targets": ["codegen"],
    "tools/diff": ["support"],
    "tools/explore": ["opt", "codegen"],
    "driver": ["frontend", "opt", "codegen", "run/sunway", "run/interpreter", "tools/diff",
               "tools/explore"],
}
TARGET_LIST = Path("driver/targets.cpp")


def visible_from(layer: str) -> set[str]:
    return {layer}.union(*map(visible_from, RESTS_ON[layer]))


def layer_of(path: Path) -> str:
    return "/".join(path.parts[:2]) if path.parts[0] in ("run", "tools") else path.parts[0]


def may_include(file: Path, header: Path) -> bool:
    if header.parts[0] == "targets":
        return file == TARGET_LIST or file.parts[:2] == header.parts[:2]
    return ".." not in header.parts and layer_of(header) in visible_from(layer_of(file))


def violations(root: Path) -> Iterator[str]:
    files = [path for path in sorted(root.rglob("*")) if path.suffix in (".h", ".cpp", ".re")]
    if not files:
        yield f"{root} holds no sources"
    for path in files:
        file = path.relative_to(root)
        if layer_of(file) not in RESTS_ON:
            yield f"{file} is in no known layer"
            continue
        for header in re.findall(r'^#include "(.+?)"', path.read_text(), re.MULTILINE):
            if not may_include(file, Path(header)):
                yield f"{file} may not include {header}"


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(sys.argv[1]))) or 0)
