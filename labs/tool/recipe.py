"""Chooses the objects of a lab's compiler.

The lab's own files are left out. So are the solutions of the labs that it does not need, whose
starters stand in for them. What is left holds no answer but those of the labs that it builds on.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness.steps import Failure, in_processes, step

from labs.tool import prebuilt
from labs.tool.catalogue import Catalogue
from labs.tool.exam import Recipe
from labs.tool.lab import Lab, starter_of


@dataclass(frozen=True)
class Library:
    recipe: Recipe
    objects: list[Path]


def starter_object(job: tuple[str, list[Lab]]) -> Path:
    return prebuilt.object_of(job[0], starter_of(*job))


def starter_objects(labs: list[Lab]) -> dict[str, Path]:
    files = list(dict.fromkeys(file for lab in labs for file in lab.graded_files))
    return dict(zip(files, in_processes(starter_object, [(file, labs) for file in files])))


def objects_for(lab: Lab, catalogue: Catalogue) -> dict[str, Path]:
    """With the lab's own solution."""
    solved = {file for each in (lab, *catalogue.needed_by(lab)) for file in each.graded_files}
    starters = starter_objects(catalogue.withheld_from(lab))
    return prebuilt.reference_objects() | {f: o for f, o in starters.items() if f not in solved}


@cache
def symbols_by_file() -> dict[str, dict[str, str]]:
    """The functions and variables that each file defines for others, with their names in C++."""
    objects = prebuilt.reference_objects()
    command = ["nm", "--extern-only", "--defined-only", "--no-sort", "--print-file-name"]
    mangled = step("nm", [*command, *objects.values()]).decode()
    readable = step("nm", [*command, "--demangle", *objects.values()]).decode()
    files = {str(path): file for file, path in objects.items()}
    symbols: dict[str, dict[str, str]] = {file: {} for file in objects}
    for row, readable_row in zip(mangled.splitlines(), readable.splitlines(), strict=True):
        place, kind, symbol = row.rsplit(" ", 2)
        if kind in "TDRB":
            symbols[files[place.rpartition(":")[0]]][symbol] = readable_row[len(place) + 3:]
    return symbols


def forbidden_symbols(lab: Lab) -> dict[str, str]:
    """An entry is a file or a folder, for all that it defines, or else a name in C++."""
    forbidden: dict[str, str] = {}
    for entry in lab.forbidden:
        found = {
            symbol: name
            for file, symbols in symbols_by_file().items()
            for symbol, name in symbols.items()
            if Path(file).is_relative_to(entry)
            or re.search(rf"\b{re.escape(entry)}\b", name.partition("(")[0])
            if file not in lab.graded_files
        }
        if not found:
            raise Failure(f"{lab.folder / 'lab.toml'}: dagcc has no '{entry}' to forbid")
        forbidden |= found
    return forbidden


def library_of(graded: list[str], earlier: list[str], objects: dict[str, Path],
               forbidden: dict[str, str]) -> Library:
    kept = [path for file, path in objects.items() if file not in graded + earlier]
    kept += prebuilt.library_files()
    names = [path.name for path in kept]
    return Library(Recipe(graded, earlier, names, prebuilt.link_flags(), forbidden), kept)


def library_for(lab: Lab, catalogue: Catalogue, own: list[Lab], for_marks: bool) -> Library:
    """The student has written the labs in `own`. For marks, forbidden code is not even linked."""
    objects, forbidden = objects_for(lab, catalogue), forbidden_symbols(lab)
    needed = [other for other in catalogue.needed_by(lab) if other in own]
    earlier = {file: None for other in needed for file in other.graded_files}
    if for_marks and forbidden:
        banned = [f for f, defined in symbols_by_file().items() if defined.keys() & forbidden
                  and defined.keys() <= forbidden.keys()]
        objects = {file: path for file, path in objects.items() if file not in banned}
    earlier_files = [file for file in earlier if file not in lab.graded_files]
    return library_of(lab.graded_files, earlier_files, objects, forbidden)
