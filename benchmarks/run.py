"""Print the tables of docs/speed.md, but for those of search.py.

It needs the bench extra and the paper's data.

python benchmarks/run.py [SECTION ...] [--csv FILE ...]
"""

import argparse

import common
import duals
import fits
import linear
import own

SECTIONS = {
    "duals": duals.run,
    "cvxopt": fits.against_cvxopt,
    "full": fits.full_kernel,
    "reduced": fits.reduced_kernel,
    "rehline": linear.against_rehline,
    "lstsq": linear.against_lstsq,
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
