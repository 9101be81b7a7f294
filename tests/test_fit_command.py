"""`tsvr-ref fit`."""

import pickle
import re
import statistics
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tsvr_ref.cli import main
from tsvr_ref.cli.fit_dataset import ESTIMATORS, fit_dataset
from tsvr_ref.experiments import BENCHMARKS
from tsvr_ref.selection import make_folds
from tsvr_ref.selection.auto import AutoTSVR


def scores(*args, **options):
    table, certificate = fit_dataset(*args, **options)
    assert certificate.ok
    return dict(zip(table.header, map(float, table.rows[0]), strict=True))


def test_it_prints_five_criteria_and_a_certificate(tmp_path):
    command = [sys.executable, "-m", "tsvr_ref", "fit", "sinc"]
    out = subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path).stdout
    for word in ("MAE", "RMSE", "SSE/SST", "SSR/SST", "Time", "Certificate passed", "(20)"):
        assert word in out


@pytest.mark.parametrize("model", ESTIMATORS)
def test_the_defaults_find_the_sinc_under_its_noise(model):
    assert scores("sinc", model)["RMSE"] < 0.1


@pytest.mark.parametrize("model", ESTIMATORS)
@pytest.mark.parametrize("name", BENCHMARKS)
def test_the_defaults_beat_the_mean_on_each_real_set(name, model, data_dir, thorough):
    seeds = range(8 if thorough or name != "auto-mpg" else 1)  # the small sets' errors vary most
    runs = [scores(name, model, data_dir=data_dir, seed=seed) for seed in seeds]
    assert statistics.median_low(run["SSE/SST"] for run in runs) < 1
    if name == "auto-mpg":
        assert runs[0]["RMSE"] < 3


@pytest.mark.parametrize(
    "options, shown",
    [
        ("--model tsvr --linear --c 2 --epsilon 0.1", "TSVR(c1=2.0, c2=2.0)"),
        ("--model tsvr", "ridge=1e-07"),
        ("--c 1 --c2 3 --epsilon 0.1 --width 4", "NovelTSVR(c2=3.0, kernel=Gaussian(width=4.0))"),
        ("--solver sor --ridge 2 --n-centers 9", "ridge=2.0, solver='sor', n_centers=9"),
        ("--model svr --c 2 --epsilon 0.2", "SVR(c=2.0, epsilon=0.2, kernel="),
    ],
)
def test_options_reach_the_model(options, shown, capsys):
    assert main(["fit", "sinc", *options.split()]) == 0
    assert shown in capsys.readouterr().out


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("sinc --c -1", "c1 must be a positive"),
        ("sinc --width 0", "width must be"),
        ("sinc --model svr --solver sor", "no parameter 'solver'"),
        ("auto-mpg --data-dir nowhere", "auto-mpg.data"),
        ("iris", "neither a file nor one of the sets sinc"),
        ("sinc --target y", "--target is only for a CSV file"),
        ("mine.csv --n-centers 0", "--n-centers is only for the sets"),
    ],
)
def test_a_mistake_gets_one_line(arguments, cause, capsys):
    assert main(["fit", *arguments.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_without_pandas_one_line_names_the_extra(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pandas", None)
    assert main(["fit", __file__]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert 'pip install ".[csv]"' in line


@pytest.fixture
def frame(tmp_path, monkeypatch):
    """The data of mine.csv, in the working folder. The price follows the area alone."""
    pd = pytest.importorskip("pandas")
    monkeypatch.chdir(tmp_path)
    area, door, noise = np.random.RandomState(0).rand(3, 40)
    frame = pd.DataFrame({"door": door, "$a^^$": area, "price": 900 * np.sin(6 * area) + noise})
    frame.to_csv("mine.csv", sep=";", decimal=",")
    return frame


def printed_rmse(out):
    """By model, from the first table."""
    rows = (re.split(r"\s\s+", line) for line in out.splitlines()[3:6])
    return {row[0]: float(row[2].split()[0]) for row in rows}


def test_a_file_gets_held_out_errors_and_a_model_of_all_its_rows(frame, capsys):
    assert main(["fit", "mine.csv", "--save", "out/m.pkl", "--plot", "fit.svg", "--seed", "2"]) == 0
    out, notes = capsys.readouterr()
    X, y = frame.iloc[:, :2], frame["price"].to_numpy()
    folds = make_folds(40, 5, seed=2)
    errors = {
        "Mean": [y[train].mean() - y[test] for train, test in folds],
        "AutoTSVR": [AutoTSVR().fit(X.iloc[a], y[a]).predict(X.iloc[b]) - y[b] for a, b in folds],
    }
    rmse = printed_rmse(out)
    for name, each in errors.items():
        assert rmse[name] == pytest.approx(np.sqrt(np.square(each).mean(axis=1)).mean(), rel=5e-3)
    assert 5 * rmse["AutoTSVR"] < rmse["Linear ridge"] < rmse["Mean"]
    assert out.index("$a^^$") < out.index("door") < out.index("Certificate passed")
    assert "row labels" in notes and "$a^^$" in Path("fit.svg").read_text(encoding="utf-8")

    model = pickle.loads(Path("out/m.pkl").read_bytes())
    assert model.predict(X) == pytest.approx(AutoTSVR().fit(X, y).predict(X))
    assert list(model.feature_names_in_) == list(X)


def test_another_target_on_many_rows_replaces_our_own_model(frame, capsys, monkeypatch):
    monkeypatch.setattr("tsvr_ref.cli.fit_file.MANY_ROWS", 30)
    for target in ("price", "door"):
        assert main(["fit", "mine.csv", "--target", target, "--save", "m", "--plot", "p.png"]) == 0
        assert f"'{target}' from 2 input(s), 40 rows: errors on a random" in capsys.readouterr().out
        assert target not in pickle.loads(Path("m").read_bytes()).feature_names_in_


@pytest.mark.parametrize(
    "options, cause",
    [
        ("--save mine.csv", "would replace"),
        ("--plot photo.png", "would replace"),
        ("--save a.png --plot a.png", "would replace"),
        ("--plot fit", "must end in a format"),
        ("--target cost", "no column 'cost'"),
        ("--target door --drop door", "both the target and dropped"),
        ("--drop door --drop price", "an input and a target"),
    ],
)
def test_a_mistake_with_a_file_is_refused_and_loses_nothing(frame, options, cause, capsys):
    Path("photo.png").write_text("mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["fit", "mine.csv", *options.split()]) == 1
    assert cause in capsys.readouterr().err.splitlines()[-1]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
