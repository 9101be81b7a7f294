"""The paper, equation by equation.

The model fits a down-bound f1 under the points and an up-bound f2 over them. Each solves a
*primal* problem with a constraint for every point. A constraint may be broken by some *slack*,
at a cost. Give each constraint a price, its *Lagrange multiplier*, and the best weights for
given prices have a formula. Putting that in leaves the *dual* problem, in the prices alone. Its
only constraint is a *box*: each price lies between 0 and the cost of slack. The problems are
convex, so the prices that maximise the dual give the weights that minimise the primal.

Read the modules in this order:

    matrices.py    G, M, N and H, which every equation uses
    algorithm.py   `train`: the whole method on one screen
    down_bound.py  the first problem: (12), (14) and (21)-(24)
    kkt.py         its optimality conditions, (15)-(20)
    up_bound.py    the second problem: (13) and (25)-(27)
    regressor.py   the prediction: (28), (29) and (37)

`records.py` holds two small containers, and `svr.py` the standard SVR, the paper's baseline.

The paper states one method four times, and one statement here serves all four. So a
statement can carry several tags, of the form "Eq. (24)":

    section 3.1, (12)-(28)   the novel TSVR. `Matrices(A)` is built from the inputs A.
    section 3.2, (29)-(37)   the same with a kernel. Build `Matrices(K(A, A))` instead.
    section 2,   (1)-(7)     Peng's older TSVR, which has no penalty on the weights: M = 0.
    section 2,   (8)-(11)    Peng's TSVR with a kernel.

In the comments, A' is the transpose of A, e is a vector of ones, and |v| is a vector's
length. In NumPy a vector needs no transposing, so the paper's g1'H alpha is
`g1 @ H @ alpha`. Nothing here checks its input. The estimators, such as `NovelTSVR`, do that.
Their `certificate()` also puts a solution back into these equations, to show that it is optimal.
"""

from tsvr_ref.equations.algorithm import train
from tsvr_ref.equations.matrices import Matrices
from tsvr_ref.equations.records import Bound, Dual

__all__ = ["Bound", "Dual", "Matrices", "train"]
