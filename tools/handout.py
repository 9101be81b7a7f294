"""Write a copy of the project for students, with no solutions: python tools/handout.py FOLDER"""

import argparse
import ast
import json
import re
import runpy
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
JUDGE = runpy.run_path(str(ROOT / "notebooks" / "checks" / "judge.py"))

# Only these are copied, so that a lecturer's own files in the clone are not handed out.
COPIED = ["README.md", "CHANGELOG.md", "derivations.md", "setup.cfg", "pyproject.toml"]
COPIED += ["tsvr_ref/**/*.py", "tsvr_ref/py.typed", "docs/*.md", "docs/figures/*"]
COPIED += ["docs/site/**/*"]
COPIED += [
    "tests/**/*.py",
    "tests/pickles/*",
    "benchmarks/*.py",
    "tools/**/*.py",
    "tools/**/*.json",
]
COPIED += ["notebooks/README.md", "notebooks/checks/*.py"]
# These hold answers, or are of no use without the solutions.
WITHHELD = ["lecturers.md", "handout.py", "mark.py"]
WITHHELD += ["test_exercises.py", "test_lecturers.py", "test_notebooks.py"]


def write_handout(folder):
    """Copy the notebooks with all that they link to, and put the answer key beside the checks."""
    for path in [path for pattern in COPIED for path in ROOT.glob(pattern)]:
        if path.is_file() and path.name not in WITHHELD and ".ipynb_checkpoints" not in path.parts:
            copy = folder / path.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".md":
                copy.write_text(for_students(path.read_text(encoding="utf-8")), encoding="utf-8")
            else:
                shutil.copyfile(path, copy)

    for checks in (ROOT / "notebooks" / "checks").glob("[0-9]*.py"):
        name = f"notebooks/{checks.stem}.ipynb"
        notebook = json.loads((ROOT / name).read_text(encoding="utf-8"))
        unsolve(notebook, JUDGE["exercises"](checks.name[:2]))
        (folder / name).write_text(json.dumps(notebook, indent=1), encoding="utf-8")

    key = {name: JUDGE["answer_key"](name, trial) for name, trial in JUDGE["exercises"]().items()}
    (folder / "notebooks" / "checks" / "key.json").write_text(json.dumps(key), encoding="utf-8")


def for_students(page):
    """A page without its part for authors, which quotes a solution, or links to withheld files."""
    page = page.partition("\nThe answers are in `solutions/`")[0]
    names = "|".join(map(re.escape, WITHHELD))
    return re.sub(rf"\[([^\]]*)\]\((?:[^)]*/)?(?:{names})(?:#[^)]*)?\)", r"\1", page)


def unsolve(notebook, exercises):
    """Put back every stub, and clear every check, since a lecturer may have worked the notebook."""
    stubs, checks = (
        [cell for cell in notebook["cells"] if tag in cell["metadata"].get("tags", ())]
        for tag in ("exercise", "check")
    )
    for exercise, cell in zip(exercises, stubs, strict=True):
        code = JUDGE["solution"](exercise)[1]
        docstring = ast.parse(code).body[0].body[0]
        head = code.splitlines(keepends=True)[: docstring.end_lineno]
        cell["source"] = [*head, "    raise NotImplementedError"]
    for cell in stubs + checks:
        cell.update(outputs=[], execution_count=None)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0] + ".")
    parser.add_argument("folder", type=Path, help="a folder that is new, or empty")
    folder = parser.parse_args(arguments).folder
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        parser.error(f"{folder} already holds something. Name a new folder.")
    write_handout(folder)
    print(f"Wrote {folder}. Students start from its README.md.")


if __name__ == "__main__":
    main()
