"""One kernel dual, against the fastest outside solver that is as accurate."""

import itertools
import sys
import time
from collections import Counter
from functools import partial

import numpy as np
from common import inputs, ms, spread, timed
from peers import Prepared, contestants

from tsvr_ref import NovelTSVR
from tsvr_ref.equations import down_bound
from tsvr_ref.kernels import Gaussian
from tsvr_ref.qp import LowRank, Newton, solve_box_qp
from tsvr_ref.table import Table

ACCURACY = 1e-8  # the certificate's; our solver goes on to 1e-10
TOLERANCES = (1e-3, 1e-6, 1e-8, 1e-10, 1e-12, 1e-14)


def fastest_peer(problem):
    """The peer, at its loosest tolerance that is accurate enough, with the least time."""
    best = (np.inf, "none", None)
    for name, peer in contestants(problem):
        for tol in TOLERANCES:
            start = time.perf_counter()
            x = peer(problem, tol)
            seconds = time.perf_counter() - start
            if problem.error(x) <= ACCURACY:
                if seconds < 0.05:  # too short to trust one reading
                    seconds = timed(partial(peer, problem, tol), rounds=1)[0]
                best = min(best, (seconds, name, partial(peer, problem, tol)), key=lambda b: b[0])
                break
            if seconds > 2 * best[0]:  # a tighter tolerance will not be quicker
                break
    return best[1:]


def run(sizes=((100, "concrete-slump"), (400, "auto-mpg"), (1500, None))):
    rows = []
    for n, paper_set in sizes:
        cases = list(
            itertools.product(inputs(n, paper_set).items(), (0.25, 1, 4), (0.25, 4.0, 256.0))
        )
        seconds, errors, winners = [], [], Counter()
        for (name, (X, y)), width, c in cases[:: 2 if n > 1000 else 1]:
            qp = down_bound.dual(NovelTSVR(kernel=Gaussian(width)).design(X), y, c).qp
            problem, given = Prepared(qp), qp.Q if isinstance(qp.Q, LowRank) else qp.Q.toarray()
            winner, peer = fastest_peer(problem)
            if peer is None:
                winners[winner] += 1
                continue
            ours = partial(Newton().solve, qp)
            seconds.append(timed(ours, partial(solve_box_qp, given, qp.q, c), peer))
            errors.append([problem.error(ours().x), problem.error(peer())])
            winners[winner] += 1
            print(n, name, width, c, winner, *map(ms, seconds[-1]), file=sys.stderr)
        ours, checked, theirs = np.transpose(seconds)
        who = ", ".join(f"{name} {count}" for name, count in winners.most_common())
        worst = " / ".join(f"{error:.0e}" for error in np.max(errors, axis=0))
        medians = ms(np.median(ours)), ms(np.median(theirs))
        rows.append(
            [f"{n:,}", who, *medians, spread(theirs / ours), spread(theirs / checked), worst]
        )
    header = ["n", "fastest peer, in cases", "ours (ms)", "peer (ms)", "speed-up, as fit calls it"]
    header += ["through solve_box_qp", "worst error, ours / peer"]
    return [Table("One kernel dual", header, rows, labels=2)]
