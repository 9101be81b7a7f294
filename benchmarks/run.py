"""Print the tables of docs/speed.md. It needs the bench extra and the paper's data.

python benchmarks/run.py [SECTION ...] [--csv FILE ...]
"""

import argparse
from functools import partial

import common
import duals
import fits
import linear
import own
import search

SECTIONS = {
    "duals": duals.run,
    "cvxopt": fits.against_cvxopt,
    "libsvm": fits.against_libsvm,
    "search": search.run,
    "rehline": linear.against_rehline,
    "lstsq": linear.against_lstsq,
    "reduced": partial(fits.against_libsvm, [20_000]),
    "own": own.run,
    "scaling": own.scaling,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time tsvr_ref against its peers.")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--csv", nargs="+", default=[], help="more data: a header, the target last")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    common.CSV_FILES += options.csv
    for name in options.sections or SECTIONS:
        for table in SECTIONS[name]():
            print(table.markdown(), flush=True)
