"""No wrong answer passes an exercise's check, and a hint fits the mistake."""

import ast
import runpy
from pathlib import Path

import pytest
from mutants import mutants

from tsvr_ref import lab

FOLDER = Path(__file__).resolve().parent.parent / "notebooks"
JUDGE = runpy.run_path(str(FOLDER / "checks" / "judge.py"))
judge, solution, agree = JUDGE["judge"], JUDGE["solution"], JUDGE["agree"]
EXERCISES = JUDGE["exercises"]()
each_exercise = pytest.mark.parametrize("exercise", EXERCISES)
KEYS = {}


def key_of(exercise, seed=0):
    if (exercise, seed) not in KEYS:
        KEYS[exercise, seed] = JUDGE["answer_key"](exercise, EXERCISES[exercise], seed)
    return KEYS[exercise, seed]


def defined(exercise, code):
    """The names of a notebook in which the earlier exercises are solved, and `code` has run."""
    namespace = {}
    exec(solution(exercise)[0] + code, namespace)
    return namespace


def passes(exercise, code, seed=0):
    """As `judge`, but it stops at the first wrong result and looks for no hint."""
    trial = EXERCISES[exercise]
    function = defined(exercise, code)[JUDGE["function_name"](trial)]
    theirs = JUDGE["outcomes"](trial, function, seed)
    return all(map(agree, key_of(exercise, seed)["right"], theirs))


@each_exercise
def test_the_solution_meets_what_its_check_requires(exercise):
    assert [right for right in key_of(exercise)["right"] if isinstance(right, str)] == []
    assert judge(exercise, defined(exercise, solution(exercise)[1]), key_of(exercise))


@each_exercise
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_no_mutant_passes_unless_it_is_listed_as_right(exercise, thorough):
    notebook, number = exercise.split(".")
    (path,) = (FOLDER / "solutions").glob(f"{notebook:0>2}_*.py")
    listed = runpy.run_path(str(path)).get("STILL_RIGHT", {}).get(int(number), [])
    variants = list(mutants(solution(exercise)[1]))
    assert len(variants) >= 5
    for seed in range(5 if thorough else 1):
        assert {label for label, code in variants if passes(exercise, code, seed)} == set(listed)


@each_exercise
def test_each_known_mistake_gets_its_own_hint(exercise):
    _, code, mistakes = solution(exercise)
    for old, new, hint in mistakes:
        assert code.count(old) == 1, old
        verdict = judge(exercise, defined(exercise, code.replace(old, new)), key_of(exercise))
        assert (verdict.status, verdict.hint) == ("not yet", hint)


# Answers as students write them, and not as edits of ours, with a phrase of the hint that fits.
SWEEP = """def sweep(Q, q, c, x, omega):
    x = x.copy()
    for i in range(len(x)):
        x[i] = min(x[i] - omega * (Q[i] @ x + q[i]) / Q[i, i], c)
    return x
"""
MY_SOR = """def my_sor(Q, q, c):
    x = 0 * q
    for _ in range(300):
        if steepest(x, Q @ x + q, c) < {}: break
        x = sweep(Q, q, c, x, 1.2)
    {}
"""
SHIFTS = "def shifts_with_the_targets(solve, p): u = solve(p); v = solve([{} for x, y in p]); {}"
KERNEL = "def laplacian(X, Z, width=2.0): return np.exp({} * np.sqrt(((X[:, None] - Z)**2).sum(2)))"
FIRST_KIND = """def first_kind(x, z):
    a, b, s = x @ x, z @ z, x @ z
    return (1 + s + (2 * a - 1) * (2 * b - 1) + (4 * a - 3) * (4 * b - 3) * s) / {}
"""
NESTED = """def nested_rmse(model, grid, X, y, splits):
    best = grid_search(model, grid, X, y).best_model
    return [np.mean((best.fit(X[a], y[a]).predict(X[b]) - y[b]) ** 2) ** 0.5 for a, b in splits]
"""
UPPER = """c1 = 1.0
def weighted_upper(G, M, g2, c2, u1, weight):
    S, h = np.linalg.inv(G.T @ G + weight * M) @ G.T, g2 - G @ u1
    return u1 + S @ (h + solve_box_qp(G @ S, G @ S @ h - h, c1).x)
"""
STEEPEST = """def steepest(x, g, c):
    return max([0] + [abs(s) for v, s in zip(x, g) if s > 0 and v > 0 or s < 0 and v < 1])
"""
CONSTANT = """g1 = np.arange(8.0)
def constant_dual(alpha, g):
    b = (g1 - alpha).mean()
    return b, (g1 - b) @ (g1 - b) / 2 - alpha @ (g1 - b)
"""
PAIRED = "def paired(a, b): d = a - b; return {}, {}"
WRONG = [
    ("2.2", "def gap(alpha, r, c1): return alpha @ r + np.maximum(-r, 0).sum()", "only if c1 = 1"),
    ("2.3", CONSTANT, "never uses its argument `g`. It reads the notebook's `g1`"),
    ("3.3", UPPER, "Which fine"),
    ("4.1", STEEPEST, "only if c = 1"),
    ("4.2", SWEEP, "below 0"),
    ("4.3", SWEEP + MY_SOR.format("1e-12 * abs(q).max()", "return x"), "It calls `sweep`"),
    ("4.3", MY_SOR.format("1e-12 * abs(q).max()", ""), "`return` missing"),
    ("4.3", MY_SOR.format("1e-4 * abs(q).max()", "return x"), "far enough"),
    ("4.3", MY_SOR.format("1e-12", "return x"), "relative"),
    ("5.1", KERNEL.format("-1 / 2"), "only for a width of 2"),
    ("5.1", KERNEL.format("1 / width"), "grows with the distance"),
    ("6.1", SHIFTS.format("(x, y + 3)", "assert np.isclose(u[0], v[0])"), "whose b moves"),
    ("6.1", SHIFTS.format("(x, y + 3)", "assert np.isclose(u[1] + 3, v[1])"), "whose w moves"),
    ("6.1", SHIFTS.format("(x + 3, y)", "assert np.isclose(u[0], v[0])"), "with the same x"),
    ("6.1", SHIFTS.format("(x, y + 3)", "assert (u + [0, 3] == v).all()"), "rounding"),
    ("6.1", SHIFTS.format("(x, y + 3)", "return np.allclose(u + [0, 3], v)"), "`assert`"),
    ("7.2", NESTED, "leak"),
    ("7.3", PAIRED.format("d.mean()", "d.std()"), "spread of one fold"),
    ("7.3", PAIRED.format("d.mean()", "d.var(ddof=1) / len(d)"), "square of the standard error"),
    ("7.3", PAIRED.format("np.abs(d).mean()", "d.std(ddof=1) / len(d) ** 0.5"), "signs"),
    ("8.2", FIRST_KIND.format("np.sqrt(4 - s)"), "denominator is for four inputs"),
    ("8.2", FIRST_KIND.format("np.sqrt(1 - s)"), "denominator is for one input"),
    ("8.2", FIRST_KIND.format("(len(x) - s)"), "denominator lacks its root"),
    # Mistakes that no one foresaw get what can be seen from the outside.
    ("1.2", "def rise(more1, more2): return (more2 - more1) / 6", "0.3333 times"),
    ("1.2", "def rise(more1, more2): return (more2 - more1) / 2 - 1", "1 too low"),
    ("1.2", "def rise(more1, more2): return more1 * more2", "wrong on 8 of 8"),
    ("1.2", "def rise(more1, more2): return [more1, more2]", "shape (2,), and should have ()"),
    ("1.2", "def rise(more1, more2): return more1 * more2 * np.nan", "nan"),
    ("1.2", "def rise(more1, more2): return more1 / more2 + mor", "NameError"),
    ("1.2", "def rise(more1, more2): return 'half'", "Expected numbers"),
    ("5.2", "def far_away(u1, u2): return -(u1 + u2)[-1] / 2", "wrong sign"),
    ("7.3", PAIRED.format("d.mean()", "d.max()"), "first number is right"),
]
RIGHT = [
    ("2.2", "def gap(alpha, r, c1): return alpha @ r + c1 * np.maximum(-r, 0).sum()"),
    ("4.1", STEEPEST.replace("v < 1", "v < c")),
    ("4.3", MY_SOR.format("1e-11 * abs(q).max()", "return list(x)")),
    ("5.1", KERNEL.format("-1 / width")),
    ("6.1", SHIFTS.format("(x, y - 1)", "assert abs(u - [0, 1] - v).max() < 1e-4")),
    ("7.3", "def paired(a, b): return [np.mean(a - b), np.std(a - b) / np.sqrt(len(a) - 1)]"),
    ("8.2", FIRST_KIND.format("np.sqrt(x.size - s)")),
]


@pytest.mark.parametrize(("exercise", "code", "phrase"), WRONG, ids=[row[2] for row in WRONG])
def test_a_wrong_answer_gets_a_hint_that_fits(exercise, code, phrase):
    verdict = judge(exercise, defined(exercise, code), key_of(exercise))
    assert verdict.status == "not yet" and not verdict
    assert phrase in verdict.hint


@pytest.mark.parametrize(("exercise", "code"), RIGHT, ids=[row[0] for row in RIGHT])
def test_a_right_answer_in_another_form_passes(exercise, code):
    assert judge(exercise, defined(exercise, code), key_of(exercise))


@each_exercise
def test_neither_a_hint_nor_the_check_quotes_the_solution(exercise):
    _, code, mistakes = solution(exercise)
    check = Path(EXERCISES[exercise].__code__.co_filename).read_text(encoding="utf-8")
    visible = check + " ".join(hint for *_, hint in mistakes)
    results = [node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Return)]
    formulas = [ast.unparse(node) for node in results if not isinstance(node, ast.Name)]
    assert [formula for formula in formulas if formula in visible] == []


def test_check_judges_the_caller_s_function_from_any_folder(tmp_path, monkeypatch, capsys):
    def said(code):
        exec(f"from tsvr_ref.lab import check\n{code}\ncheck('1.2')", {})
        return capsys.readouterr().out

    monkeypatch.chdir(FOLDER.parent)
    assert said("") == "Exercise 1.2: not started. Run the cell that defines `rise` first.\n"
    assert said("def rise(a, b): return (b - a) / 2") == "Exercise 1.2: passed.\n"
    with pytest.raises(ValueError, match=r"There is no exercise '1\.9'"):
        lab.check("1.9")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(lab, "__file__", str(tmp_path / "site" / "tsvr_ref" / "lab.py"))
    assert "not checked. Keep this notebook beside its folder `checks`" in said("")
