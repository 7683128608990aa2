"""Makes a student's kit: the files of its labs with the answers cut out, dagcc's headers and
manual, the visible tests, and the rest of the compiler prebuilt. It has no other source file."""

import pickle
import shutil
from pathlib import Path

from harness.steps import Failure, step
from harness.toolchains import ROOT

from labs.tool import prebuilt
from labs.tool.blanks import Blank
from labs.tool.catalogue import LABS, Catalogue
from labs.tool.exam import Exam
from labs.tool.install import copy, install_programs
from labs.tool.lab import Lab, original, starter_of
from labs.tool.prepare import prepare
from labs.tool.recipe import Library, library_for, library_of, objects_for
from labs.tool.student import CONTENTS, Contents, write_compile_commands

PAGES = ["docs/*.md", "docs/*.png", "examples/*.c", "labs/README.md", "labs/*.h", ".devcontainer/*"]
FOR_TEACHERS = ["docs/teaching.md", "docs/writing-labs.md"]
# The student's own are the ones that fit their machine.
C_LIBRARY = ["libc.so.6", "libm.so.6"]

README = """\
# {title}

```sh
.devcontainer/setup.sh   # once, on Debian or Ubuntu: installs g++ and Python
./dev test{option}
```

{handouts}

[How to work on a lab](labs/README.md#working-on-one) tells the rest.
"""


def refuse_leaks(blanks: list[Blank], contents: dict[Path, bytes]) -> None:
    """A backup, or a page that quotes the source, holds most of the longer lines that were cut."""
    squeezed = {path: b"".join(text.split()) for path, text in contents.items()}
    for blank in (blank for blank in blanks if blank.file.endswith((".cpp", ".re"))):
        text = original(blank.file)
        cut = "\n".join(text[start:end] for start, end in blank.spans(text))
        rows = [b"".join(row.split()) for row in cut.encode().splitlines()]
        telling = [row for row in rows if len(row) >= 40]
        for path, content in squeezed.items():
            if sum(row in content for row in telling) > len(telling) / 2:
                raise Failure(f"{path} gives away {blank}; blank or omit it in lab.toml")


def all_pages() -> list[Path]:
    """Git's list, where there is one, keeps out stray files such as a teacher's notes."""
    pages = [path.relative_to(ROOT) for pattern in PAGES for path in ROOT.glob(pattern)]
    if not (ROOT / ".git").exists():
        return pages
    tracked = step("git", ["git", "ls-files", "-z"], ROOT).decode().split("\0")
    return [page for page in pages if str(page) in tracked]


def sources_for(labs: list[Lab], catalogue: Catalogue) -> dict[Path, bytes]:
    """Pages lose the answers of every lab, since any may be set later."""
    others = [lab for lab in catalogue.labs if lab not in labs]
    omitted = [*FOR_TEACHERS, *(name for lab in labs + others for name in lab.omitted)]
    for name in omitted:
        if not (ROOT / name).exists():
            raise Failure(f"cannot find {name} to omit it; if it was renamed, tell lab.toml")
    pages = [page for page in all_pages() if not any(map(page.is_relative_to, omitted))]
    blanked = {blank.file for lab in labs + others for blank in lab.blanks}
    contents = {
        page: starter_of(str(page), labs + others).encode() if str(page) in blanked
        else (ROOT / page).read_bytes()
        for page in pages
    }
    for lab in labs:
        contents[Path("labs", lab.name, "README.md")] = (lab.folder / "README.md").read_bytes()
    refuse_leaks([blank for lab in others for blank in lab.blanks], contents)
    for file in [*map(str, prebuilt.project_headers()), *(f for n in labs for f in n.graded_files)]:
        contents[Path(file)] = starter_of(file, labs).encode()
    refuse_leaks([blank for lab in labs for blank in lab.blanks], contents)
    return contents


def whole_library(labs: list[Lab], catalogue: Catalogue) -> Library:
    """For the compiler that has all of the student's work."""
    objects = objects_for(labs[0], catalogue)
    for lab in labs:
        solved = (file for other in catalogue.needed_by(lab) for file in other.graded_files)
        objects |= {file: prebuilt.reference_objects()[file] for file in solved}
    files = dict.fromkeys(file for lab in labs for file in lab.graded_files)
    return library_of(list(files), [], objects, {})


def add_tools(exams: list[Exam], files: list[str], tools: Path) -> None:
    """What a student would otherwise have to install beside g++."""
    for cross in filter(None, (exam.cross for exam in exams)):
        for root in (prebuilt.cross_linker_root(cross), prebuilt.emulator_root(cross)):
            shutil.copytree(root, tools, dirs_exist_ok=True)
    if any(file.endswith(".re") for file in files):
        install_programs(["re2c"], tools)
    for name in C_LIBRARY:
        (tools / "libraries" / name).unlink(missing_ok=True)


def add_grader(folder: Path) -> None:
    for source in [*LABS.glob("tool/*.py"), ROOT / "tests" / "harness" / "steps.py"]:
        package = "labs/tool" if source.is_relative_to(LABS) else "harness"
        copy(source, folder / package / source.name)


def readme_of(labs: list[Lab]) -> str:
    return README.format(
        title=labs[0] if len(labs) == 1 else "A course with dagcc",
        option="" if len(labs) == 1 else f" --lab {labs[0].number}",
        handouts="\n".join(f"- The handout of [{lab}](labs/{lab.name}/README.md)" for lab in labs),
    )


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Failure(f"{folder} is in the way: this needs a new or empty folder")


def make_kit(labs: list[Lab], catalogue: Catalogue, folder: Path) -> None:
    require_empty(folder)
    contents = sources_for(labs, catalogue) | {Path("README.md"): readme_of(labs).encode()}
    exams = [prepare(lab, catalogue, seed=None) for lab in labs]
    libraries = [library_for(lab, catalogue, labs, for_marks=False) for lab in labs]
    whole = whole_library(labs, catalogue)
    for exam in exams:
        for case in exam.cases:
            contents[Path("labs", exam.name, "tests", case.name)] = case.source.encode()
            if case.output:
                output = Path("labs", exam.name, "tests", case.name).with_suffix(".out")
                contents[output] = case.output.encode()
    for path, content in contents.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
        if (ROOT / path).is_file():
            shutil.copymode(ROOT / path, folder / path)
    for name, place in (("dev", "dev"), ("gitignore", ".gitignore")):
        copy(LABS / "kit" / name, folder / place)
    tools = folder / "kit"
    for path in {path for library in [whole, *libraries] for path in library.objects}:
        copy(path, tools / "lib" / path.name)
    add_tools(exams, whole.recipe.files, tools)
    add_grader(tools)
    recipes = {lab.name: library.recipe for lab, library in zip(labs, libraries)}
    (folder / CONTENTS).write_bytes(pickle.dumps(Contents(exams, recipes, whole.recipe)))
    write_compile_commands(folder.resolve(), whole.recipe)
