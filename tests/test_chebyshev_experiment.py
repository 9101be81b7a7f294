"""The small-sample experiment: its samples, its fairness, its statistics and its files."""

import csv

import numpy as np
import pytest

from tsvr_ref.cli import main
from tsvr_ref.experiments import BENCHMARKS
from tsvr_ref.experiments.chebyshev import run, samples
from tsvr_ref.experiments.chebyshev.samples import FUNCTIONS, Case, cases, draw, real_sets
from tsvr_ref.experiments.chebyshev.tables import Errors, error_table, summary_table
from tsvr_ref.experiments.chebyshev.trial import families, trial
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


def test_real_sets_come_only_from_a_named_folder(monkeypatch, tmp_path, capsys):
    monkeypatch.delenv("TSVR_REF_DATA", raising=False)
    assert real_sets() == {}
    options = ["--data-dir", str(tmp_path), "--out", str(tmp_path / "out")]
    assert main(["reproduce", "chebyshev", *options]) == 1
    assert "Cannot read" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", BENCHMARKS)
def test_every_kernel_copes_with_each_real_set(name, data_dir):
    scores = trial(draw(Case(name, 15), real_sets(data_dir), 0, 0))
    assert len(scores) == 14 and np.isfinite([score.error for score in scores]).all()


def test_no_test_row_has_a_say_in_any_fit():
    # Then the squared errors on two halves of the test rows add up to those on the whole.
    sample = draw(Case("saddle", 15), {}, 0, 0)

    def squares(rows):
        part = sample._replace(X_test=sample.X_test[rows], y_test=sample.y_test[rows])
        errors = np.array([score.error for score in trial(part)])
        return len(part.y_test) * (errors * part.y_test.std()) ** 2

    assert squares(slice(5)) + squares(slice(5, None)) == pytest.approx(squares(slice(None)))


def test_the_adaptive_contender_is_adapt_chebyshev_and_svr_skips_the_indefinite():
    sample = draw(Case("sinc", 30), {}, 0, 0)
    chosen = {(score.model, score.family): score.kernel for score in trial(sample)}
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
    summary = summary_table([errors])
    expected = ["1.649", "0 of 2", "1 of 2", "1.75", "1.75 (Adaptive)"]
    assert [cell for _, cell in summary.rows] == expected
    assert summary.note.endswith("Clearly worse under M: sinc on 15 rows (+200.4%).")


def test_rounding_is_no_clear_loss():
    errors = Errors("M", [Case("sinc", 15)], NAMES, np.full((1, 3, 3), [1 + 1e-12, 1, 1]))
    rows = dict(summary_table([errors]).rows)
    assert rows["Cases clearly worse"] == "0 of 1"


def test_the_command_saves_what_it_prints(monkeypatch, tmp_path, capsys):
    monkeypatch.delenv("TSVR_REF_DATA", raising=False)
    monkeypatch.setattr(samples, "FUNCTIONS", {"sinc": FUNCTIONS["sinc"]})
    monkeypatch.setattr(samples, "ROWS", (15,))
    monkeypatch.setattr(run, "DRAWS", 2)
    assert main(["reproduce", "chebyshev", "--seed", "3", "--out", str(tmp_path)]) == 0
    assert len(list(tmp_path.glob("*.png"))) == len(list(tmp_path.glob("*.md"))) == 3

    def read(name):
        return csv.DictReader((tmp_path / f"chebyshev-{name}.csv").read_text().splitlines())

    chosen = [
        row for row in read("samples") if (row["Model"], row["Family"]) == ("SVR", "Gaussian")
    ]
    errors = [float(row["Error"]) for row in chosen]
    assert errors[1] in [score.error for score in trial(draw(Case("sinc", 15), {}, 3, 1))]
    mean = f"{np.exp(np.log(errors).mean()):.3f}"
    assert next(read("svr"))["Gaussian"] == mean and mean in capsys.readouterr().out
