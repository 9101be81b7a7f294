"""The paper's claims of a lower error, a steadier one, and parallel bounds. See claims.py.

Folds and seeds reuse the same rows, so they are not independent trials. Every test
here takes one number from each data set.
"""

import itertools

import numpy as np
from scipy.stats import permutation_test
from sklearn import svm
from sklearn.compose import TransformedTargetRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import StandardScaler

from tsvr_ref import TSVR, NovelTSVR, Scaled, compare
from tsvr_ref.estimators.scaled import Scaling
from tsvr_ref.experiments.twin.published import MODELS, TSVR_RIDGE, TUNED_RIDGE, paper_grids
from tsvr_ref.kernels import Gaussian
from tsvr_ref.selection import hold_out, make_folds
from tsvr_ref.selection.ranks import friedman, rank
from tsvr_ref.table import Table, digits

SEEDS = (0, 1)  # of the folds
NOVEL, CONTROL = MODELS[2], "TSVR(ridge=1)"
LIBSVM, KRR = "scikit-learn SVR", "KernelRidge"
RATIO = ["Against", "Ratio", "Range", "Lower on", "p"]


def widths(X):
    """Multiples of the root mean square distance between scaled rows."""
    return np.sqrt(2 * Scaling.of(X)(X).var(axis=0).sum()) * 2.0 ** np.arange(-3, 5)


def svr_grid(X, y):
    c, epsilon = y.std() * 4.0 ** np.arange(-1, 5), y.std() * np.array([0.03, 0.1, 0.3])
    return {"gamma": widths(X) ** -2, "C": c, "epsilon": epsilon}


def ridge_grid(X, y):
    return {"regressor__gamma": widths(X) ** -2, "regressor__alpha": 10.0 ** np.arange(-6, 2)}


def nested_rmse(X, y):
    """Each model's RMSE under nested cross-validation, as an array by seed and fold."""
    centre = StandardScaler(with_std=False)  # KernelRidge has no intercept
    ridge = TransformedTargetRegressor(KernelRidge(kernel="rbf"), transformer=centre)
    models = paper_grids() | {LIBSVM: (svm.SVR(), svr_grid), KRR: (ridge, ridge_grid)}
    models = {name: (Scaled(model), grid) for name, (model, grid) in models.items()}
    runs = [compare(X, y, 5, models=models, inner_folds=5, baselines=False, seed=s) for s in SEEDS]
    return {name: np.array([run.outcomes[name].scores["RMSE"] for run in runs]) for name in models}


def untuned(X, y):
    """Each twin's deviation over the folds, RMSE and tilt, averaged over the same 32 settings."""
    splits = make_folds(len(y), 5)
    twins = {"TSVR": TSVR(ridge=TSVR_RIDGE), CONTROL: TSVR(ridge=1), NOVEL: NovelTSVR()}

    def measures(twin, c, width):
        outcome = hold_out(
            [Scaled(twin.clone(c1=c, c2=c, kernel=Gaussian(width)))] * 5, X, y, splits
        )
        pairs = zip(outcome.fold_models, splits, strict=True)
        tilts = [np.subtract(*model.predict_bounds(X[test])).std() for model, (_, test) in pairs]
        return outcome.scores["RMSE"].std(ddof=1), outcome.scores["RMSE"].mean(), np.mean(tilts)

    settings = list(itertools.product(y.std() * 8.0 ** np.arange(-2, 2), widths(X)))
    return {name: np.mean([measures(t, *s) for s in settings], axis=0) for name, t in twins.items()}


def ratio(ours, theirs):
    """The cells for one figure over another, given both on each set."""
    each = np.divide(ours, theirs)
    p = permutation_test([np.log(each)], np.mean, permutation_type="samples").pvalue
    mean, span = np.exp(np.log(each).mean()), f"{each.min():.3f} to {each.max():.3f}"
    return [f"{mean:.3f}", span, f"{np.sum(each < 1)} of {len(each)}", f"{p:.2f}"]


def errors(data):
    runs = [nested_rmse(X, y) for X, y in data.values()]
    folds = {model: np.array([run[model] for run in runs]) for model in runs[0]}  # set, seed, fold
    by_seed = np.stack([rmse.mean(axis=2) for rmse in folds.values()], axis=-1)
    means, ranks, singly = by_seed.mean(axis=1), rank(by_seed.mean(axis=1)), rank(by_seed).mean(0)
    rows = [
        [name, *(f"{digits(mean)} ({r:g})" for mean, r in zip(means[i], ranks[i], strict=True))]
        for i, name in enumerate(data)
    ]
    rows.append(["Average rank", *(f"{r:.2f}" for r in ranks.mean(axis=0))])
    rows.append(["Seed by seed", *(f"{min(r):.1f} to {max(r):.1f}" for r in singly.T)])
    note = f"Friedman's test: p = {friedman(ranks):.3f}."
    yield Table("Nested RMSE", ["Data set", *folds], rows, note)

    pairs = [(NOVEL, "SVR"), (NOVEL, "TSVR"), *((TUNED_RIDGE, m) for m in (NOVEL, LIBSVM, KRR))]
    rows = [[*pair, *ratio(*(folds[m].mean(axis=(1, 2)) for m in pair))] for pair in pairs]
    yield Table("Ratios of that RMSE", ["Model", *RATIO], rows, labels=2)
    deviation = {model: rmse.std(axis=2, ddof=1).mean(axis=1) for model, rmse in folds.items()}
    rows = [[*pair, *ratio(*map(deviation.get, pair))] for pair in pairs[:2]]
    yield Table("Ratios of the deviation over the folds", ["Model", *RATIO], rows, labels=2)

    runs = [untuned(X, y) for X, y in data.values()]
    rows = [
        [measure, rival, *ratio(*([run[m][i] for run in runs] for m in (NOVEL, rival)))]
        for i, measure in enumerate(["deviation", "RMSE", "tilt"])
        for rival in ("TSVR", CONTROL)
    ]
    yield Table("The novel TSVR at equal settings", ["Measure", *RATIO], rows, labels=2)
