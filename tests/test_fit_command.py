"""`tsvr-ref fit`."""

import subprocess
import sys

import pytest

from tsvr_ref.cli import main
from tsvr_ref.cli.fit_dataset import ESTIMATORS, fit_dataset
from tsvr_ref.experiments import BENCHMARKS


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
def test_the_defaults_beat_the_mean_on_each_real_set(name, model, data_dir):
    runs = [scores(name, model, data_dir=data_dir, seed=seed) for seed in range(8)]
    assert sorted(run["SSE/SST"] for run in runs)[3] < 1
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
    ],
)
def test_a_mistake_gets_one_line(arguments, cause, capsys):
    assert main(["fit", *arguments.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
