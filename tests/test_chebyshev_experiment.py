"""The small-sample experiment: its samples, its fairness, its statistics and its files."""

import csv

import numpy as np
import pytest

from tsvr_ref.experiments import BENCHMARKS, DataError, chebyshev, chebyshev_data
from tsvr_ref.experiments.chebyshev_data import FUNCTIONS, Case, cases, draw, real_sets
from tsvr_ref.experiments.chebyshev_tables import Errors, error_table, goal_table
from tsvr_ref.experiments.chebyshev_trial import families, trial
from tsvr_ref.selection.adapt import adapt_chebyshev

NAMES = ["Adaptive", "First kind", "Second kind"]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_only_the_training_targets_are_noisy(name):
    sample, function = draw(Case(name, 2000), {}, 0, 0), FUNCTIONS[name][1]
    assert sample.y_test == pytest.approx(function(*sample.X_test.T))
    exact = function(*sample.X.T)
    assert (sample.y - exact).std() / exact.std() == pytest.approx(0.25, rel=0.1)


def test_a_draw_depends_on_its_seed_and_number_alone():
    first, again, *others = (
        draw(Case("sinc", 15), {}, *key).y for key in [(0, 1), (0, 1), (1, 0), (0, 0), (1, 1)]
    )
    assert np.array_equal(first, again) and not np.isin(first, others).any()


def test_real_rows_are_never_in_both_parts():
    real = {"toy": (np.arange(43.0)[:, None], np.arange(43.0))}
    assert [case.rows for case in cases(real) if case.name == "toy"] == [15, 30]
    sample = draw(Case("toy", 30), real, 0, 0)
    assert len(sample.y) == 30 and sorted([*sample.y, *sample.y_test]) == list(range(43))


def test_real_sets_come_only_from_a_named_folder(monkeypatch, tmp_path):
    monkeypatch.delenv("TSVR_REF_DATA", raising=False)
    assert real_sets() == {}
    with pytest.raises(DataError, match="Cannot read"):
        chebyshev.run(tmp_path / "out", data_dir=str(tmp_path))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", BENCHMARKS)
def test_every_kernel_copes_with_each_real_set(name, data_dir):
    outcomes = trial(draw(Case(name, 15), real_sets(data_dir), 0, 0))
    assert len(outcomes) == 14 and np.isfinite([outcome.error for outcome in outcomes]).all()


def test_no_test_row_has_a_say_in_any_fit():
    # Then the squared errors on two halves of the test rows add up to those on the whole.
    sample = draw(Case("saddle", 15), {}, 0, 0)

    def squares(rows):
        part = sample._replace(X_test=sample.X_test[rows], y_test=sample.y_test[rows])
        errors = np.array([outcome.error for outcome in trial(part)])
        return len(part.y_test) * (errors * part.y_test.std()) ** 2

    assert squares(slice(5)) + squares(slice(5, None)) == pytest.approx(squares(slice(None)))


def test_the_adaptive_contender_is_adapt_chebyshev_and_svr_skips_the_indefinite():
    sample = draw(Case("sinc", 30), {}, 0, 0)
    chosen = {(outcome.model, outcome.family): outcome.kernel for outcome in trial(sample)}
    found, kernel = adapt_chebyshev(sample.X, sample.y).kernel, chosen["SVR", "Adaptive"]
    assert (kernel.order, kernel.a, kernel.margin) == (found.order, found.a, found.margin)
    skipped = {name for name in families(1) if ("SVR", name) not in chosen}
    assert skipped == {"Second kind", "Sigmoid"}


def test_statistics_of_errors_worked_by_hand():
    # Logs, by case, draw and family. The better fixed kernel is the second, then the first.
    logs = np.array([[[1.0, 5, 0], [1.2, 5, 0]], [[-1, 0, 0], [0.8, 0, 3]]])
    errors = Errors("M", [Case("sinc", 15), Case("toy", 30)], NAMES, np.exp(logs))
    mean, error = errors.against_fixed()
    assert mean == pytest.approx([1.1, -0.1]) and error == pytest.approx([0.1, 0.9])
    rows = {name: cells for name, *cells in error_table(errors).rows}
    assert rows["sinc"] == ["3.004", "148.413", "1.000"]
    assert rows["Rank, real"] == ["1.50", "1.75", "2.75"]
    assert rows["Rank, all"] == ["1.75", "2.38", "1.88"]
    goals = goal_table([errors])
    expected = ["1.649", "0 of 2", "1 of 2", "missed", "1.75", "1.75 (Adaptive)", "met"]
    assert [cell for _, cell in goals.rows] == expected
    assert goals.note.endswith("Clearly worse under M: sinc on 15 rows (+200.4%).")


def test_rounding_is_no_clear_loss_and_a_tie_for_first_place_is_no_win():
    errors = Errors("M", [Case("sinc", 15)], NAMES, np.full((1, 3, 3), [1 + 1e-12, 1, 1]))
    rows = dict(goal_table([errors]).rows)
    assert rows["Goal: never clearly worse"] == "met"
    assert rows["Goal: the best average rank"] == "missed"


def test_run_writes_what_it_returns(monkeypatch, tmp_path):
    monkeypatch.delenv("TSVR_REF_DATA", raising=False)
    monkeypatch.setattr(chebyshev_data, "FUNCTIONS", {"sinc": FUNCTIONS["sinc"]})
    monkeypatch.setattr(chebyshev_data, "ROWS", (15,))
    steps = []
    tables = chebyshev.run(tmp_path, 3, None, lambda *step: steps.append(step), draws=2)
    assert steps == [(1, 2), (2, 2)]
    for name, table in zip(["novel-tsvr", "svr", "goals"], tables, strict=True):
        assert (tmp_path / f"chebyshev-{name}.md").read_text(encoding="utf-8") == table.markdown()
    assert len(list(tmp_path.glob("chebyshev-*.png"))) == 3

    with (tmp_path / "chebyshev-samples.csv").open(encoding="utf-8") as file:
        lines = [line for line in csv.DictReader(file) if line["Model"] == "SVR"]
    errors = [float(line["Error"]) for line in lines if line["Family"] == "Gaussian"]
    printed = tables[1].rows[0][tables[1].header.index("Gaussian")]
    assert len(errors) == 2 and printed == f"{np.exp(np.log(errors).mean()):.3f}"
