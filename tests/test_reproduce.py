"""`tsvr-ref reproduce`, and the paper's figures that it prints."""

import codecs
import csv
import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure

from tsvr_ref import NovelTSVR, cli
from tsvr_ref.cli import reproduce
from tsvr_ref.experiments import BENCHMARKS, clean_sinc, load, noisy_sinc
from tsvr_ref.experiments.twin import table1, table2
from tsvr_ref.experiments.twin.published import MODELS, paper_grids, published
from tsvr_ref.selection.ranks import rank

DOCS = Path(__file__).resolve().parent.parent / "docs" / "reproduce.md"

# Run the command as an installation with no extras and no network would.
BARE = """
import sys

def refuse(event, arguments):
    assert not event.startswith("socket."), event

sys.addaudithook(refuse)
sys.modules.update(dict.fromkeys(["pooch", "sklearn", "scipy", "pandas"]))
from tsvr_ref.cli import main
sys.exit(main(sys.argv[1:]))
"""


def bare(*arguments, cwd):
    command = [sys.executable, "-X", "utf8", "-c", BARE, "reproduce", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)


def read(path):
    """A CSV file's rows, less the times."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [{k: v for k, v in row.items() if k != "Time (s)"} for row in csv.DictReader(file)]


def assert_documented(rows, form):
    text, lines = DOCS.read_text(encoding="utf-8"), list(map(form, rows))
    assert lines and [line for line in lines if line not in text] == []


def whole(row):
    return " | ".join(row.values())


@pytest.fixture
def run(monkeypatch, tmp_path):
    """The command, on small made-up sets and thinned grids. It returns the folder."""

    def thin():
        grids = paper_grids().items()
        return {name: (m, {k: v[::9] for k, v in grid.items()}) for name, (m, grid) in grids}

    def run(*arguments, out="out", status=0):
        assert cli.main(["reproduce", *arguments, "--out", str(tmp_path / out)]) == status
        return tmp_path / out

    monkeypatch.setattr(reproduce, "load", lambda name, _: noisy_sinc(15, seed=len(name)))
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
    assert_documented(read(out / "table1.csv"), whole)
    assert_documented(read(out / "table1-draws.csv"), "| {RMSE} ({Wins}) |".format_map)


def test_real_sets_give_the_documented_errors(data_dir, thorough):
    assert_documented(table2.readings({"auto-mpg": load("auto-mpg", data_dir)}, seed=0), whole)
    for name in BENCHMARKS if thorough else ():
        table, _ = table2.block(name, *load(name, data_dir), nested=False, seed=0)
        assert_documented(
            [row for row in table if row["Source"] == "tuned"], "| {RMSE} ".format_map
        )


def test_missing_data_stops_it_before_any_work_and_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.delenv("TSVR_REF_DATA", raising=False)
    done = bare("all", cwd=tmp_path)
    assert done.returncode == 1 and not (tmp_path / "results").exists()
    assert "[experiments]" in done.stderr.splitlines()[-1] and "Traceback" not in done.stderr


def test_all_prints_and_saves_every_table(run, capsys, monkeypatch):
    monkeypatch.setattr(reproduce, "BENCHMARKS", names := BENCHMARKS[:2])
    out = run("all")
    stems = ["table1", "table1-draws", "table3", "table4", "printed-parameters"]
    printed = capsys.readouterr().out
    for stem in [*stems, *(f"table2-{name}" for name in names)]:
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


def test_long_runs_show_a_progress_bar_in_a_terminal(run, capsys, monkeypatch):
    monkeypatch.setattr("tsvr_ref.progress.DELAY", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    run("diabetes")
    assert "diabetes [" in capsys.readouterr().err


def test_it_replaces_its_own_output_and_keeps_every_other_file(run, capsys, monkeypatch):
    monkeypatch.setattr(Figure, "savefig", lambda self, file, format: file.write(os.urandom(9)))
    ours = {path.name: path.read_bytes() for path in run("sinc").glob("[!.]*")}
    out = run("sinc", "--seed", "1")
    assert {path.name for path in out.glob("[!.]*")} == set(ours) and len(ours) == 8
    assert all((out / name).read_bytes() != content for name, content in ours.items())
    assert "Kept" not in capsys.readouterr().err

    for name in ours:  # our files, edited by the user
        (out / name).write_text("mine")
    (out / "table1-2.md").mkdir()
    for _ in range(2):
        run("sinc")
        assert all((out / name).read_text() == "mine" for name in ours)
        assert len(list(out.glob("[!.]*"))) == 17
        assert "table1-2.csv" in capsys.readouterr().err
    assert len(read(out / "table1-2.csv")) == 13 and (out / "table1-3.md").is_file()


def test_it_keeps_a_file_in_a_folder_that_it_never_used(run, tmp_path):
    (tmp_path / "table2-diabetes.csv").write_text("mine")
    assert (run("diabetes", out=".") / "table2-diabetes.csv").read_text() == "mine"


def test_excel_reads_the_plus_minus_and_an_ascii_terminal_gets_aligned_columns(run, monkeypatch):
    monkeypatch.setattr(sys, "stdout", screen := io.TextIOWrapper(io.BytesIO(), "ascii"))
    out = run("diabetes", out="résultats")
    for path in out.glob("*.csv"):  # without a byte-order mark, Excel assumes Windows-1252
        content = path.read_bytes()
        excel = content.decode("utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "cp1252")
        assert excel == content.decode("utf-8-sig")
    assert read(out / "table2-diabetes.csv")[0]["MAE"] == "0.458 ± 0.108"
    lines = screen.buffer.getvalue().decode().splitlines()
    assert "0.458+/-0.108" in lines[3] and len(set(map(len, lines[1:16]))) == 1
    assert lines[-1].startswith("Saved in")


@pytest.mark.parametrize("arguments", ["explain", "fit sinc", "--help"])
def test_a_closed_pipe_is_quiet(arguments, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "tsvr_ref", *arguments.split()]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["iris"], "Choose from sinc"), (["--seed", "-1"], "seed"), (["--seed", "9" * 10], "seed")],
)
def test_a_bad_option_gets_one_line(run, capsys, arguments, message):
    run(*arguments, status=1)
    assert message in capsys.readouterr().err.splitlines()[-1]


def test_the_command_line_starts_without_matplotlib_or_pandas():
    code = "import sys, tsvr_ref.cli; sys.exit(bool({'matplotlib', 'pandas'} & set(sys.modules)))"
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
    scores = [[published(s)[m].mean(criterion) for m in MODELS] for s in BENCHMARKS]
    assert rank(scores).tolist() == [list(map(int, row)) for row in printed.split()]


def test_the_two_readings_of_gamma_and_the_swapped_rows():
    row = published("auto-mpg")["Novel TSVR"]
    width, factor = row.model("gamma a width"), row.model("gamma a factor")
    assert (width.c1, width.c2, width.epsilon1, width.epsilon2) == (0.125, 128, 0.95, 0.9)
    assert width.kernel([[0]], [[0.3]]).item() == pytest.approx(np.exp(-0.09 / 0.125**2))
    assert factor.kernel([[0]], [[0.3]]).item() == pytest.approx(np.exp(-0.09 * 0.125))
    swapped = [(s, m) for s in BENCHMARKS for m, row in published(s).items() if row.swapped()]
    assert swapped == [("machine-cpu", "SVR"), ("triazines", "SVR"), ("auto-price", "SVR")]
