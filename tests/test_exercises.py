"""No wrong answer passes an exercise's check, and a hint fits the mistake."""

import runpy
from pathlib import Path

import pytest
from mutants import mutants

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
