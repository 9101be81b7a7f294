"""Folds are the user's, and the inner folds of a nested search keep their structure."""

import numpy as np
import pytest

from tsvr_ref import compare
from tsvr_ref.selection import make_folds

ROWS = np.arange(60)
SUBJECT = np.random.RandomState(0).permutation(ROWS // 4)


@pytest.fixture
def sk():
    return pytest.importorskip("sklearn.model_selection")


def trainings(folds, **options):
    """The (train, test) rows of every fit in a nested comparison, as the model sees them."""
    seen = []

    class Spy:
        def get_params(self):
            return {"level": 0}

        def set_params(self, level):
            pass

        def fit(self, X, y):
            self.rows = X[:, 0]

        def predict(self, X):
            seen.append((self.rows, X[:, 0]))
            return np.zeros(len(X))

    models = {"spy": (Spy(), {"level": [0]})}
    result = compare(ROWS[:, None], ROWS, folds, models=models, baselines=False, **options)
    outer = make_folds(60, folds, groups=options.get("groups"))
    assert result.searches["spy"].fold_scores.shape == (1, len(outer))
    assert len(result.outcomes["spy"].scores["RMSE"]) == len(outer) < len(seen) / 2
    return seen


def test_folds_split_the_rows_and_follow_the_seed():
    splits = make_folds(23, 5, seed=3)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(23))
    assert all(sorted([*train, *test]) == list(range(23)) for train, test in splits)
    assert np.array_equal(splits[0][1], make_folds(23, 5, seed=3)[0][1])
    assert not np.array_equal(splits[0][1], make_folds(23, 5, seed=4)[0][1])


@pytest.mark.parametrize("folds", [2, 3, 5, 15])
def test_a_number_of_folds_keeps_groups_apart(folds):
    for train, test in trainings(folds, groups=[f"subject {s}" for s in SUBJECT]):
        assert not set(SUBJECT[train]) & set(SUBJECT[test])


@pytest.mark.parametrize("form", ["splitter", "pairs and groups", "pairs"])
def test_groups_stay_apart(sk, form):
    splitters = [sk.GroupKFold(3), sk.LeaveOneGroupOut(), sk.GroupShuffleSplit(9, random_state=0)]
    if form != "pairs":
        splitters += [sk.GroupKFold(2), sk.GroupShuffleSplit(1, random_state=0)]
    for splitter in splitters:
        folds = splitter if form == "splitter" else list(splitter.split(ROWS, groups=SUBJECT))
        for train, test in trainings(folds, groups=None if form == "pairs" else SUBJECT):
            assert not set(SUBJECT[train]) & set(SUBJECT[test])


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(
    "options", [{}, {"gap": 3}, {"max_train_size": 12}, {"n_splits": 20, "test_size": 1}], ids=str
)
def test_time_runs_forward(sk, options, plain):
    splitter = sk.TimeSeriesSplit(**options)
    for train, test in trainings(list(splitter.split(ROWS)) if plain else splitter):
        assert train.max() + splitter.gap < test.min()


def test_time_runs_forward_on_rows_that_are_not_sorted_by_it():
    time = np.random.RandomState(0).permutation(60)
    order = np.argsort(time)
    for train, test in trainings([(order[:cut], order[cut : cut + 15]) for cut in (15, 30, 45)]):
        assert time[train].max() < time[test].min()


def test_time_runs_forward_and_groups_stay_apart_at_once():
    day = ROWS // 4
    for train, test in trainings([(ROWS[:44], ROWS[44:])], groups=day):
        assert day[train].max() < day[test].min()


def by_date(splitter, date):
    """Plain pairs of row numbers, from a splitter that splits the dates."""
    splits = splitter.split(np.unique(date))
    return [tuple(np.flatnonzero(np.isin(date, part)) for part in split) for split in splits]


@pytest.mark.parametrize("size", [2, 3, 4, 6, 12])
def test_a_plain_hold_out_keeps_neighbouring_rows_together(size):
    subject = ROWS // size
    for cut in (24, 36, 48):
        for train, test in trainings([(ROWS[:cut], ROWS[cut:])]):
            assert subject[train].max() < subject[test].min()


@pytest.mark.parametrize("options", [{}, {"test_size": 1}, {"max_train_size": 3}], ids=str)
def test_no_date_of_a_sorted_panel_is_on_both_sides(sk, options):
    date = ROWS // 4
    for train, test in trainings(by_date(sk.TimeSeriesSplit(3, **options), date)):
        assert date[train].max() < date[test].min()


def test_only_the_first_fold_is_cut_where_the_user_did_not_cut():
    seen = trainings([(ROWS[:cut], ROWS[cut : cut + 4]) for cut in (48, 52, 56)])
    assert [(a.max(), b.min()) for a, b in seen if b.min() < 48] == [(14, 30), (23, 39)]


@pytest.mark.parametrize("gap", [0, 1])
def test_groups_give_the_time_of_unsorted_rows_as_the_refusal_advises(sk, gap):
    date = ROWS % 15
    folds = by_date(sk.TimeSeriesSplit(5, gap=gap), date)
    with pytest.raises(ValueError, match="give each row's time as groups"):
        trainings(folds)
    for groups in (date, -date, np.datetime64("2020-01-25") + date):
        for train, test in trainings(folds, groups=groups):
            assert date[train].max() + gap < date[test].min()


def test_where_no_honest_inner_split_exists_it_says_so(sk):
    by_subject = list(sk.GroupKFold(2).split(ROWS, groups=SUBJECT))
    hidden_time = [(np.flatnonzero(t > SUBJECT), np.flatnonzero(t == SUBJECT)) for t in (9, 10)]
    fixed = sk.PredefinedSplit(np.where(SUBJECT < 4, 0, -1))
    one_train = [(np.flatnonzero(SUBJECT < 9), np.flatnonzero(t == SUBJECT)) for t in (9, 10)]
    unordered = SUBJECT * 7 % 15
    cases = [(by_subject, None), (hidden_time, unordered), (fixed, None), (one_train, None)]
    for folds, groups in cases:
        with pytest.raises(ValueError, match="Fold 0 has no honest inner split"):
            trainings(folds, groups=groups)
        assert trainings(folds, groups=groups, inner_folds=5)


def test_a_splitter_sees_the_targets(sk):
    for _, test in make_folds(60, sk.StratifiedKFold(3), y=ROWS // 30):
        assert np.sum(test < 30) == 10


@pytest.mark.parametrize(
    ("folds", "groups", "message"),
    [
        (61, None, "61 folds from 60 row"),
        (16, SUBJECT, "16 folds from 15 group"),
        (1, None, "at least 2"),
        ([([0, 1], [1, 2])], None, "tests on rows that it trains on"),
        ([(ROWS[:30], ROWS[30:])], SUBJECT, "tests on a group that it trains on"),
        ([([0, 1], [60])], None, "from 0 to 59"),
        ([([0, 1], [])], None, "one or more"),
        ([(ROWS > 9, ROWS <= 9)], None, "flatnonzero"),
        (object(), None, "pairs of row numbers"),
        (5, SUBJECT[1:], "a label for each"),
        (5, [np.nan, *SUBJECT[1:]], "missing label"),
        (5, [None, *SUBJECT[1:]], "missing label"),
    ],
)
def test_bad_folds_are_refused(folds, groups, message):
    with pytest.raises(ValueError, match=message):
        make_folds(60, folds, groups=groups)
