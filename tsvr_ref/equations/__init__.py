"""The paper, equation by equation. Read the modules in this order:

    design.py      the matrices G, M, N and H, which every equation uses
    down_bound.py  (12), (14), (21)-(24); with a kernel (30), (32), (33), (35)
    kkt.py         (15)-(20), their mirror for the up-bound, and the duality gap
    up_bound.py    (13), (25)-(27); with a kernel (31), (34), (36)
    regressor.py   (1), (28), (29), (37)
    tsvr.py        (2)-(11): Peng's TSVR, as a special case
    svr.py         the standard SVR, the paper's baseline

In the comments, A' is the transpose of A, e is a vector of ones, and |v| is a
vector's length. Nothing here checks its input; the estimators do that.
"""
