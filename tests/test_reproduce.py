"""`tsvr-ref reproduce`, the paper's figures that it prints, and the claims' statistics."""

import csv
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tsvr_ref import TSVR, NovelTSVR, cli
from tsvr_ref.experiments import BENCHMARKS, claims, clean_sinc, noisy_sinc, table1, table2
from tsvr_ref.experiments import reproduce as runner
from tsvr_ref.experiments.published import MODELS, published
from tsvr_ref.experiments.ranks import friedman, rank
from tsvr_ref.selection.contenders import paper_grids
from tsvr_ref.table import Table

DOCS = Path(__file__).resolve().parent.parent / "docs" / "reproduce.md"

# Run the command as an installation with no extras and no network would.
BARE = """
import sys

def refuse(event, arguments):
    assert not event.startswith("socket."), event

sys.addaudithook(refuse)
sys.modules.update(dict.fromkeys(["tqdm", "pooch", "sklearn", "scipy", "pandas"]))
from tsvr_ref.cli import main
sys.exit(main(sys.argv[1:]))
"""


def bare(*arguments, cwd):
    command = [sys.executable, "-X", "utf8", "-c", BARE, "reproduce", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)


def read(path):
    """A CSV file's rows, less the times."""
    with path.open(encoding="utf-8", newline="") as file:
        return [{k: v for k, v in row.items() if k != "Time (s)"} for row in csv.DictReader(file)]


def assert_documented(path):
    text = DOCS.read_text(encoding="utf-8")
    assert [row for row in read(path) if " | ".join(row.values()) not in text] == []


@pytest.fixture
def run(monkeypatch, tmp_path):
    """The command, on small made-up sets and thinned grids. It returns the folder."""

    def thin(X, y):
        grids = paper_grids(X, y).items()
        return {name: (m, {k: v[::7] for k, v in grid.items()}) for name, (m, grid) in grids}

    def run(*arguments, out="out", status=0):
        assert cli.main(["reproduce", *arguments, "--out", str(tmp_path / out)]) == status
        return tmp_path / out

    monkeypatch.setattr(runner, "load", lambda name, _: noisy_sinc(15, seed=len(name)))
    for module in (table1, table2):
        monkeypatch.setattr(module, "paper_grids", thin)
    monkeypatch.setattr(table1, "DRAWS", 3)
    monkeypatch.setattr(table1, "NESTED_DRAWS", 3)
    return run


def test_with_no_name_it_runs_offline_with_no_extra_and_gives_the_documented_tables(tmp_path):
    done, out = bare(cwd=tmp_path), tmp_path / "results"
    assert done.returncode == 0 and "pip install" not in done.stderr, done.stderr
    assert "the paper" in done.stdout and "100 more draws" in done.stdout
    assert all((out / f"figure{n}.png").stat().st_size > 10_000 for n in (1, 2))
    assert_documented(out / "table1.csv")
    assert_documented(out / "table1-draws.csv")


def test_a_real_set_gives_the_documented_table(data_dir, tmp_path):
    assert cli.main(["reproduce", "diabetes", "--data-dir", data_dir, "--out", str(tmp_path)]) == 0
    assert_documented(tmp_path / "table2-diabetes.csv")
    assert_documented(tmp_path / "printed-parameters.csv")


def test_missing_data_stops_it_before_any_work_and_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.delenv("TSVR_REF_DATA", raising=False)
    done = bare("all", cwd=tmp_path)
    assert done.returncode == 1 and not (tmp_path / "results").exists()
    assert "[experiments]" in done.stderr.splitlines()[-1] and "Traceback" not in done.stderr


def test_all_prints_and_saves_every_table(run, capsys):
    out = run("all")
    stems = ["table1", "table1-draws", "table3", "table4", "printed-parameters"]
    printed = capsys.readouterr().out
    for stem in [*stems, *(f"table2-{name}" for name in BENCHMARKS)]:
        title = (out / f"{stem}.md").read_text(encoding="utf-8").splitlines()[0].strip("*")
        assert title in printed and read(out / f"{stem}.csv")

    # Table 4 ranks the unrounded scores that are saved.
    for row in read(out / "table4.csv")[:-1]:
        folds = read(out / f"table2-{row['Data set']}.folds.csv")
        tuned = [fold for fold in folds if fold["Source"] == "tuned"]
        rmse = {m: sum(float(f["RMSE"]) for f in tuned if f["Model"] == m) for m in MODELS}
        assert sorted(MODELS, key=rmse.get) == sorted(MODELS, key=row.get)


def test_the_seed_and_the_protocol_alone_decide_the_errors(run):
    name = "table2-diabetes.folds.csv"
    first, again = (read(run("diabetes", "--seed", "3", out=out) / name) for out in "ab")
    assert first == again != read(run("diabetes", out="c") / name)
    out = run("diabetes", "sinc", "--nested", "--seed", "3", out="a")
    nested = read(out / "table2-diabetes-nested.folds.csv")
    assert nested != first == read(out / name)
    assert nested[20:] == first[20:]  # at the printed parameters, so only the folds matter
    assert "afresh" in (out / "table1-draws-nested.md").read_text(encoding="utf-8")


def test_an_interrupted_run_keeps_the_sets_that_it_finished(run, monkeypatch):
    def block(name, *arguments, real=table2.block):
        if name == "triazines":
            raise KeyboardInterrupt
        return real(name, *arguments)

    monkeypatch.setattr(table2, "block", block)
    out = run("diabetes", "triazines", status=130)
    assert len(read(out / "table2-diabetes.csv")) == 13 and not list(out.glob("*triazines*"))


def test_chebyshev_gets_the_options_and_its_tables_are_printed(run, monkeypatch, capsys):
    def fake(out, seed, data_dir, progress):
        return [Table(f"{out.name}, {seed}, {data_dir}", ["a"], [["b"]])]

    monkeypatch.setattr("tsvr_ref.experiments.chebyshev.run", fake)
    run("chebyshev", "--seed", "2", "--data-dir", "here")
    assert capsys.readouterr().out.startswith("out, 2, here\n")


def test_long_runs_show_a_progress_bar(run, capsys):
    pytest.importorskip("tqdm")
    run("diabetes")
    assert "diabetes:   0%" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["iris"], "Choose from sinc"), (["--seed", "-1"], "seed"), (["--seed", "9" * 10], "seed")],
)
def test_a_bad_option_gets_one_line(run, capsys, arguments, message):
    run(*arguments, status=1)
    assert message in capsys.readouterr().err.splitlines()[-1]


def test_the_command_line_starts_without_matplotlib_or_tqdm():
    code = "import sys, tsvr_ref.cli; sys.exit(bool({'matplotlib', 'tqdm'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_sinc_trial_is_a_plain_fit_on_each_draw():
    (X, y), model = clean_sinc(), NovelTSVR()
    errors = [np.abs(model.fit(*noisy_sinc(seed=seed)).predict(X) - y).mean() for seed in (5, 2)]
    np.testing.assert_allclose(table1.trial({5: model, 2: model}).scores["MAE"], errors)


@pytest.mark.parametrize(
    ("criterion", "printed"),
    [("MAE", "123 321 231 231 321 312"), ("RMSE", "213 321 321 312 321 321")],
)
def test_the_transcribed_table_2_gives_the_papers_tables_3_and_4(criterion, printed):
    scores = {s: {m: row.mean(criterion) for m, row in published(s).items()} for s in BENCHMARKS}
    assert rank(scores, MODELS).tolist() == [list(map(int, row)) for row in printed.split()]


def test_the_two_readings_of_gamma_and_the_swapped_rows():
    row = published("auto-mpg")["Novel TSVR"]
    width, factor = row.model("gamma a width"), row.model("gamma a factor")
    assert (width.c1, width.c2, width.epsilon1, width.epsilon2) == (0.125, 128, 0.95, 0.9)
    assert width.kernel([[0]], [[0.3]]).item() == pytest.approx(np.exp(-0.09 / 0.125**2))
    assert factor.kernel([[0]], [[0.3]]).item() == pytest.approx(np.exp(-0.09 * 0.125))
    swapped = [(s, m) for s in BENCHMARKS for m, row in published(s).items() if row.swapped()]
    assert swapped == [("machine-cpu", "SVR"), ("triazines", "SVR"), ("auto-price", "SVR")]


def test_ranks_share_ties_and_the_tests_match_a_count_by_hand():
    assert rank({"set": {"a": 2.0, "b": 1.0, "c": 2.0}}, "abc").tolist() == [[2.5, 1, 2.5]]
    # Three sets agree by chance once in 6 * 6; six signs agree twice in 2^6.
    assert friedman(np.tile([1.0, 2, 3], (3, 1))) == pytest.approx(1 / 36, abs=0.002)
    assert friedman(np.array([[1.0, 2, 3], [3, 2, 1]])) == 1
    assert claims.sign_flips(np.arange(1.0, 7)) == 2 / 64
    assert claims.sign_flips(np.array([3.0, 2, -1])) == 4 / 8


def test_the_claims_tables():
    values = {"one": ([1, 1], [4, 4]), "two": ([3, 5], [4, 3])}
    runs = {name: {"a": np.array(a), "b": np.array(b)} for name, (a, b) in values.items()}
    assert claims.standings("", runs, ["a", "b"]).rows[1:] == [
        ["two", "4.000 (2)", "3.500 (1)"],
        ["Average rank", "1.50", "1.50"],
        ["Seed by seed", "1.0 to 1.5", "1.5 to 2.0"],
    ]
    (row,) = claims.ratios("", runs, [("a", "b")]).rows
    assert row[2:5] == ["0.535", "0.250 to 1.143", "1 of 2"]  # the root of 1/4 * 8/7


def test_tilt_is_the_gap_in_slopes_and_the_control_has_the_ridge():
    X, y = np.arange(4.0)[:, None], np.array([0.0, 1, 0, 2])
    assert claims.tilt(NovelTSVR().fit(X, y), X) == pytest.approx((5 / 9 - 1 / 3) * X.std())
    assert TSVR(ridge=1).fit(X, y).down_.w == pytest.approx(1 / 3)
    tilts = claims.coupling(*noisy_sinc(15))["tilt"]
    assert len({values.mean() for values in tilts.values()}) == 3
    assert claims.tilts({"sinc": tilts}).rows[0][-1].endswith("of 32")
