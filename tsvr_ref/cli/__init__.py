"""The `tsvr-ref` command: its options, and how it prints and fails."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tsvr_ref import __version__
from tsvr_ref.cli.fit_dataset import ESTIMATORS, fit_dataset
from tsvr_ref.experiments import DATASETS, DataError
from tsvr_ref.explain import explain, overview
from tsvr_ref.qp import ConvergenceError

FILE_OPTIONS = ("target", "save", "plot", "drop", "keep", "header", "decimal", "encoding")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    parser = argparse.ArgumentParser(
        prog="tsvr-ref", description="Twin support vector regression, beside its paper."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _reproduce_options(commands.add_parser("reproduce", help="make the paper's tables and figures"))
    _fit_options(commands.add_parser("fit", help="fit a CSV file, or one of the paper's sets"))
    _explain_options(commands.add_parser("explain", help="show the code of an equation"))

    try:
        try:
            options = vars(parser.parse_args(argv))
            return options.pop("run")(**options)
        finally:
            print(end="", flush=True)  # a closed pipe must show here, and not as Python exits
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError, DataError, ConvergenceError) as error:
        print(f"tsvr-ref: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("tsvr-ref: interrupted", file=sys.stderr)
        return 130


def _reproduce_options(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Print the paper's tables with its figures beside ours, and save them as Markdown and "
        "CSV. With no name: Table 1 and Figs. 1 and 2, offline. 'all' adds Tables 2, 3 and 4."
    )
    add = parser.add_argument
    choices = f"{', '.join(DATASETS)}; all, for those seven; chebyshev, for the second paper"
    add("names", nargs="*", default=["sinc"], metavar="DATASET", help=choices)
    add("--nested", action="store_true", help="never tune on the test rows; some 5 times slower")
    add("--out", type=Path, default="results", metavar="DIR", help="default: results")
    _folder_option(parser)
    _seed_option(parser)
    parser.set_defaults(run=_reproduce)


def _fit_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Fit one model, test it on held-out rows, and print its certificate."
    parser.add_argument("data", metavar="DATA", help=f"a CSV file, or {', '.join(DATASETS)}")
    _seed_option(parser)
    parser.set_defaults(run=_fit)

    add = parser.add_argument_group("for a CSV file, which gets AutoTSVR").add_argument
    add("--target", metavar="COLUMN", help="the column to predict (default: the last)")
    add("--save", type=Path, metavar="FILE", help="pickle the model, fitted on all the rows")
    add("--plot", type=Path, metavar="FILE", help="draw the fit, as .png, .pdf or .svg")
    add("--drop", action="append", metavar="COLUMN", help="leave a column out; may be repeated")
    add("--keep", action="append", metavar="COLUMN", help="use one that looks like row numbers")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row is names")
    add("--decimal", choices=[".", ","], metavar="MARK", help='the decimal mark, "." or ","')
    add("--encoding", help="default: utf-8")

    group = parser.add_argument_group(
        "for one of the paper's sets",
        "The inputs of the real sets are scaled to [0, 1]. Options left out get values that suit "
        "the set, and are printed.",
    )
    add = group.add_argument
    add("--model", choices=ESTIMATORS, help="default: novel")
    shape = group.add_mutually_exclusive_group().add_argument
    shape("--width", type=float, help="of the Gaussian kernel exp(-|x - z|^2 / width^2)")
    shape("--linear", action="store_true", default=None, help="use no kernel")
    add("--c", type=float, help="c1 and c2, in the target's units")
    add("--epsilon", type=float, help="epsilon1 and epsilon2, in the target's units")
    for name in ("c1", "c2", "epsilon1", "epsilon2"):
        add(f"--{name}", type=float, help="for one bound alone")
    add("--ridge", type=float, help="the weight in M; the paper's is 1")
    add("--n-centers", type=int, help="use a reduced kernel on this many rows")
    add("--solver", choices=("newton", "sor"), help="default: newton")
    _folder_option(group)


def _explain_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Show an equation's commented source, and its erratum if it has one."
    parser.add_argument(
        "number",
        nargs="?",
        metavar="NUMBER",
        help="1 to 39, or cheb1 to cheb8 for the Chebyshev paper; with none, list them all",
    )
    parser.set_defaults(run=_explain)


def _folder_option(parser: Any) -> None:
    parser.add_argument(
        "--data-dir",
        metavar="DIR",
        help="the folder of the data files (default: $TSVR_REF_DATA, or else download them)",
    )


def _seed_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="of the noise and folds (default: 0)")


def _reproduce(**options: Any) -> int:
    from tsvr_ref.cli.reproduce import tables  # it loads Matplotlib

    for table in tables(**options):
        _show(f"{table}\n")
    _show(f"Saved in {options['out']}")
    return 0


def _fit(data: str, seed: int, **options: Any) -> int:
    given = {name: v for name, v in options.items() if v is not None}
    for name in given:
        if (name in FILE_OPTIONS) == (data in DATASETS):
            use = "a CSV file" if name in FILE_OPTIONS else f"the sets {', '.join(DATASETS)}"
            raise ValueError(f"--{name.replace('_', '-')} is only for {use}.")
    if data in DATASETS:
        scores, certificate = fit_dataset(data, seed=seed, **given)
        tables = [scores]
    else:
        from tsvr_ref.cli.fit_file import fit_file  # it loads Matplotlib

        tables, certificate = fit_file(data, seed=seed, **given)
    _show("\n\n".join(map(str, [*tables, certificate])))
    for path in filter(None, [options["save"], options["plot"]]):
        _show(f"Saved {path}")
    return 0 if certificate.ok else 1


def _explain(number: str | None) -> int:
    _show(str(overview() if number is None else explain(number)))
    return 0


def _show(text: str) -> None:
    """Print, spelling out any character that the terminal lacks."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if not "±".encode(encoding, "ignore"):
        text = text.replace(" ± ", "+/-")  # equally wide, so the columns stay aligned
    print(text.encode(encoding, "namereplace").decode(encoding), flush=True)
