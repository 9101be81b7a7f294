"""Mark a folder of submitted notebooks into a CSV file: python tools/mark.py FOLDER

This RUNS THE STUDENTS' CODE, with your rights. It is no sandbox, so use a virtual machine
or a container that holds nothing of value. docs/lecturers.md has the details.
"""

import argparse
import csv
import functools
import json
import logging
import math
import random
import runpy
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

CHECKS = Path(__file__).resolve().parent.parent / "notebooks" / "checks"
JUDGE = runpy.run_path(str(CHECKS / "judge.py"))
EXERCISES = JUDGE["exercises"]()
MOST = max(int(name.split(".")[1]) for name in EXERCISES)
HEADER = ["file", "notebook", "passed", "out of", *(f"exercise {k + 1}" for k in range(MOST))]

# This runs before the student's cells. The kernel gets our checks, but no solutions and no
# answer key: it writes down what the student's functions return, and we compare that here.
# It has a namespace of its own, where no name of the student's can disturb it.
SETUP = """
import json, os, pathlib, runpy, sys, ipywidgets, tsvr_ref.lab

judge = runpy.run_path(os.path.join(folder, "checks", "judge.py"))
trials = judge["exercises"](notebook)

def record(exercise):
    trial = trials[exercise]
    function = sys._getframe(1).f_globals.get(judge["function_name"](trial))
    try:
        results = list(judge["outcomes"](trial, function, seed)) if callable(function) else None
    except NotImplementedError:
        results = None
    pathlib.Path(folder, exercise + ".json").write_text(json.dumps(results))

tsvr_ref.lab.record = record
tsvr_ref.lab.check = ipywidgets.interact = lambda *arguments, **keywords: None
sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")
pathlib.Path(folder, "ready").touch()
"""


class SilentClient(NotebookClient):
    """Keeps no output, so that a cell which draws for ever cannot fill the memory."""

    def output(self, *arguments):
        return None


def code_cells(path):
    """The code of each cell of a submitted file, by the cell's place in the notebook."""
    cells = json.loads(path.read_bytes())["cells"]
    return {
        f"cell {place}": "".join(cell["source"])
        for place, cell in enumerate(cells, start=1)
        if cell["cell_type"] == "code"
    }


def which_notebook(code):
    """Students rename their files, so go by the exercises that the code defines or checks."""
    votes = [
        name.split(".")[0]
        for name, trial in EXERCISES.items()
        for sign in (f"def {JUDGE['function_name'](trial)}(", f'check("{name}")')
        if sign in code
    ]
    return max(votes, key=votes.count, default=None)


def run(cells, seconds, deadline, folder):
    """Run cells in a new kernel. If one hangs or kills it, return its name and what it did."""
    notebook = new_notebook(cells=[new_code_cell(code) for code in cells.values()])
    started = []
    client = SilentClient(
        notebook,
        kernel_name="python3",
        allow_errors=True,
        shutdown_kernel="immediate",
        log=logging.Logger("quiet", logging.CRITICAL),
        on_cell_execute=lambda cell, cell_index: started.append(list(cells)[cell_index]),
        timeout_func=lambda cell: (
            120
            if len(started) < 2
            else math.ceil(max(1, min(seconds, deadline - time.monotonic())))
        ),
    )
    try:
        client.execute(cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    except CellTimeoutError:
        return started[-1], "timed out"
    except DeadKernelError:
        return started[-1], "crashed"
    return None


@functools.cache
def answer_key(name, seed):
    return JUDGE["answer_key"](name, EXERCISES[name], seed)


def mark(path, seed, seconds):
    """One submission's notebook number, the status of each exercise, and notes."""
    try:
        cells = code_cells(path)
    except (OSError, ValueError, KeyError, TypeError):
        return "", [], ["It cannot be read as a notebook."]
    if (number := which_notebook("\n".join(cells.values()))) is None:
        return "", [], ["It has none of the exercises."]
    names = [name for name in EXERCISES if name.split(".")[0] == number]
    cells |= {name: f"import tsvr_ref.lab; tsvr_ref.lab.record({name!r})" for name in names}

    # A cell that hangs or crashes is dropped and the rest run again, so it costs only its own mark.
    dropped, statuses, deadline = {}, [], time.monotonic() + 10 * max(seconds, 30)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        shutil.copytree(CHECKS, Path(folder, "checks"))
        given = {"folder": folder, "notebook": number, "seed": seed}
        cells = {"setup": f"exec({SETUP!r}, {given!r})"} | cells
        while stopped := run(cells, seconds, deadline, folder):
            dropped[stopped[0]] = stopped[1]
            del cells[stopped[0]]
            if stopped[0] == "setup" or time.monotonic() > deadline:
                break
        if not Path(folder, "ready").exists():
            raise RuntimeError("Jupyter's python3 kernel cannot import tsvr_ref and ipywidgets.")
        notes = [
            f"Skipped {name}, which {why}." for name, why in dropped.items() if name not in names
        ]
        for name in names:
            if not (file := Path(folder, name + ".json")).exists():
                statuses.append(dropped.get(name, "not run"))
            elif (theirs := json.loads(file.read_text())) is None:
                statuses.append("not started")
            elif hint := JUDGE["fault"](answer_key(name, seed), theirs):
                statuses.append("wrong")
                notes.append(f"Exercise {name}: {hint[:300]}")
            else:
                statuses.append("passed")
    return number, statuses, notes


def as_text(name):
    """A spreadsheet would run a name such as "=1+1.ipynb", unless it starts with an apostrophe."""
    return "'" + name if name.lstrip().startswith(("=", "+", "-", "@")) else name


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the notebooks, which may be in subfolders")
    parser.add_argument("--out", type=Path, default=Path("marks.csv"), help="a new file")
    parser.add_argument("--seconds", type=int, default=60, help="the limit for one cell or check")
    parser.add_argument("--seed", type=int, help="for the checks' inputs; a new one by default")
    options = parser.parse_args(arguments)
    seed = random.randrange(1, 10**6) if options.seed is None else options.seed
    if options.seconds < 1 or not 0 <= seed < 2**32:
        parser.error("--seconds must be at least 1, and --seed from 0 to 4294967295.")

    found = (
        path.relative_to(options.folder) for path in options.folder.rglob("*") if path.is_file()
    )
    # Hidden files and folders hold Jupyter's checkpoints, and the "._" twins that macOS makes.
    files = sorted(path for path in found if not any(part[0] == "." for part in path.parts))
    notebooks = [path for path in files if path.suffix.lower() == ".ipynb"]
    if not notebooks:
        parser.error(f"There is no .ipynb file in a folder named {options.folder}.")
    try:
        out = options.out.open("x", newline="", encoding="utf-8-sig", errors="replace")
    except OSError as error:
        parser.error(f"Cannot create {options.out}: {error.strerror}. Name a new file with --out.")

    with out:
        print(f"Running the students' code, with --seed {seed}.", flush=True)
        writer = csv.writer(out)
        writer.writerow([*HEADER, "notes"])
        for path in files:
            if path not in notebooks:
                print(f"{path.as_posix()!a}: not an .ipynb file, so not marked")
                continue
            try:
                number, statuses, notes = mark(options.folder / path, seed, options.seconds)
            except Exception as error:  # whatever one submission did, the rest must be marked
                number, statuses, notes = "", [], [f"It could not be marked: {error!r}"]
            score = [statuses.count("passed"), len(statuses)] if statuses else ["", ""]
            blanks = [""] * (MOST - len(statuses))
            writer.writerow(
                [as_text(path.as_posix()), number, *score, *statuses, *blanks, " ".join(notes)]
            )
            out.flush()
            summary = "{} of {}".format(*score) if statuses else notes[0]
            print(f"{path.as_posix()!a}: {summary}", flush=True)
    print(f"Wrote {options.out}.")


if __name__ == "__main__":
    main()
