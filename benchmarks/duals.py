"""One kernel dual, against the fastest outside solver that is as accurate.

Run it alone, or as a section of run.py. It takes about two minutes.
"""

import sys
import time
from collections import Counter
from functools import partial
from itertools import product

import numpy as np
from common import inputs, ms, spread, timed
from peers import Prepared, contestants

from tsvr_ref.equations import down_bound
from tsvr_ref.kernels import Gaussian
from tsvr_ref.linalg import Factored
from tsvr_ref.qp import LowRank, solve_box_qp
from tsvr_ref.table import Table

ACCURACY = 1e-8  # the certificate's; our solver goes on to 1e-10
TOLERANCES = (1e-3, 1e-6, 1e-8, 1e-10, 1e-12, 1e-14)
HOPELESS = 3  # a peer that is never within this factor of the fastest skips the larger sizes
# For each size: the paper's data set that has so many rows, and the stride through the cases.
SIZES = {100: ("concrete-slump", 1), 400: ("auto-mpg", 2), 1500: (None, 2)}


def race(problem, skipped):
    """For each peer: its seconds and its call, at its loosest tolerance that is accurate enough."""
    found = {}
    for name, peer in contestants(problem):
        best = min((seconds for seconds, _ in found.values()), default=np.inf)
        for tol in () if name in skipped else TOLERANCES:
            work, start = partial(peer, problem, tol), time.perf_counter()
            x = work()
            seconds = time.perf_counter() - start
            if problem.error(x) <= ACCURACY:
                if seconds < min(0.02, HOPELESS * best):  # too short to trust one reading
                    seconds = timed(work, rounds=1)[0]
                found[name] = seconds, work
                break
            if seconds > best:  # a tighter tolerance will not be quicker
                break
    return found


def duals(n):
    """The down-bound's dual, for each data set, kernel width and c."""
    paper_set, stride = SIZES[n]
    cases = list(product(inputs(n, paper_set).items(), (0.25, 1, 4), (0.25, 4.0, 256.0)))
    for (name, (X, y)), width, c in cases[::stride]:
        yield (name, width, c), down_bound.dual(Factored(Gaussian(width)(X, X)), y, c).qp


def run():
    rows, skipped = [], set()
    for n in SIZES:
        seconds, errors, winners, entered, close = [], [], Counter(), set(), set()
        for case, qp in duals(n):
            problem = Prepared(qp)
            found = race(problem, skipped)
            winner = min(found, key=lambda name: found[name][0], default="none")
            winners[winner] += 1
            if not found:
                continue
            best, peer = found[winner]
            entered |= {name for name, _ in contestants(problem)}
            close |= {name for name, (taken, _) in found.items() if taken < HOPELESS * best}
            Q = qp.Q if isinstance(qp.Q, LowRank) else qp.Q.toarray()
            checked = partial(solve_box_qp, Q, qp.q, qp.c)
            ours = partial(checked, check_convex=False)
            seconds.append(timed(ours, checked, peer, rounds=3))
            errors.append([problem.error(ours().x), problem.error(peer())])
            print(n, *case, winner, *map(ms, seconds[-1]), file=sys.stderr)
        if n >= 400:
            skipped |= entered - close
        ours, checked, theirs = np.transpose(seconds)
        who = ", ".join(f"{name} {count}" for name, count in winners.most_common())
        worst = " / ".join(f"{error:.0e}" for error in np.max(errors, axis=0))
        medians = ms(np.median(ours)), ms(np.median(theirs))
        rows.append(
            [f"{n:,}", who, *medians, spread(theirs / ours), spread(theirs / checked), worst]
        )
    header = ["n", "fastest peer, in cases", "ours (ms)", "peer (ms)", "speed-up"]
    header += ["with check_convex", "worst error, ours / peer"]
    return [Table("One kernel dual", header, rows, labels=2)]


if __name__ == "__main__":
    print(run()[0].markdown())
