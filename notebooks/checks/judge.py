"""Judge an answer to an exercise, and say what is wrong with it without giving it away.

The other files here only make up inputs. The results to compare with, the answer key,
come from running the solutions on those inputs. A handout has no solutions, so it has
the key as bare numbers, in key.json.
"""

import dis
import inspect
import json
import re
import runpy
import traceback
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tsvr_ref.lab import NotYetError

CHECKS = Path(__file__).resolve().parent
SOLUTIONS = CHECKS.parent / "solutions"
TRIALS = 8
NO_RETURN = "Your function returned None. Is a `return` missing?"


@dataclass
class Verdict:
    """The status is "passed", "not yet" or "not started". Only the first counts as true."""

    exercise: str
    status: str
    hint: str = ""

    def __bool__(self):
        return self.status == "passed"

    def __str__(self):
        return f"Exercise {self.exercise}: {self.status}. {self.hint}".strip()

    def _ipython_display_(self):
        """`check` has printed the verdict, so Jupyter need not show it again."""


def exercises(notebook="*"):
    """The check of every exercise, or of one notebook's, under names such as "2.3"."""
    found = {}
    for path in sorted(CHECKS.glob(f"{notebook:0>2}_*.py" if notebook != "*" else "[0-9]*.py")):
        for name, trial in runpy.run_path(str(path)).items():
            if name.startswith("exercise_"):
                found[f"{int(path.name[:2])}.{name.removeprefix('exercise_')}"] = trial
    return found


def function_name(trial):
    """A check's first parameter is named after the function that the student writes."""
    return trial.__code__.co_varnames[0]


def solution(exercise):
    """The code before an exercise's solution, the solution's own code, and its known mistakes."""
    notebook, number = exercise.split(".")
    (path,) = SOLUTIONS.glob(f"{notebook:0>2}_*.py")
    sections = re.split(r"^# %% .*\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    mistakes = runpy.run_path(str(path)).get("MISTAKES", {}).get(int(number), [])
    return "".join(sections[: int(number)]), sections[int(number)], mistakes


def answer_key(exercise, trial, seed=0):
    """The results of the solution, and of each known mistake, as plain lists."""
    before, code, mistakes = solution(exercise)

    def results(source):
        namespace = {}
        exec(before + source, namespace)
        return list(outcomes(trial, namespace[function_name(trial)], seed))

    wrong = [[hint, results(code.replace(old, new))] for old, new, hint in mistakes]
    return {"seed": seed, "right": results(code), "mistakes": wrong}


def outcomes(trial, function, seed):
    """For each set of inputs: numbers, or a sentence that says why there are none."""

    def answer(*arguments, **keywords):
        result = function(*arguments, **keywords)
        if result is None and not getattr(trial, "returns_nothing", False):
            raise NotYetError(NO_RETURN)
        return result

    for index in range(getattr(trial, "trials", TRIALS)):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                outcome = numbers(trial(answer, np.random.RandomState([seed, index])))
        except NotImplementedError:
            raise
        except NotYetError as hint:
            outcome = str(hint)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.line for frame in frames if frame.name == function_name(trial)]
            where = f" in the line `{lines[-1]}`" if lines and lines[-1] else ""
            outcome = f"Your function led to an error{where}. {type(error).__name__}: {error}"
        yield outcome


def numbers(result):
    """A result as a number or as nested lists. A tuple of arrays becomes one flat list."""
    try:
        if isinstance(result, tuple):
            result = np.concatenate([np.ravel(part) for part in result])
        return np.asarray([] if result is None else result, float).tolist()
    except (TypeError, ValueError):
        raise NotYetError(f"Expected numbers, but got a {type(result).__name__}.") from None


def agree(ours, theirs):
    """Whether two outcomes are the same, to about six digits."""
    if isinstance(ours, str) or isinstance(theirs, str):
        return ours == theirs
    size = np.abs(np.nan_to_num(ours, posinf=0, neginf=0)).max(initial=1e-3)
    same_shape = np.shape(ours) == np.shape(theirs)
    return same_shape and np.allclose(theirs, ours, rtol=0, atol=1e-6 * size, equal_nan=True)


def judge(exercise, namespace, key=None):
    """The Verdict on the function that a notebook, with these global names, has defined."""
    siblings = exercises(exercise.split(".")[0])
    if exercise not in siblings:
        raise ValueError(f"There is no exercise {exercise!r}. Choose from {list(exercises())}.")
    trial = siblings[exercise]
    function = namespace.get(name := function_name(trial))
    if not callable(function):
        return Verdict(exercise, "not started", f"Run the cell that defines `{name}` first.")
    if key is None and (CHECKS / "key.json").exists():
        key = json.loads((CHECKS / "key.json").read_text(encoding="utf-8"))[exercise]
    try:
        theirs = list(outcomes(trial, function, key["seed"] if key else 0))
    except NotImplementedError:
        theirs = None
    if theirs is not None:
        hint = fault(key or answer_key(exercise, trial), theirs, habits(function))
        if not hint:
            return Verdict(exercise, "passed")

    # A fault in an earlier answer that this one calls would make any other hint misleading.
    for other in list(siblings)[: list(siblings).index(exercise)]:
        used = function_name(siblings[other])
        if used in names_read(function, "LOAD_GLOBAL") and not judge(other, namespace):
            hint = f"It calls `{used}`, which does not pass exercise {other}. Mend that first."
            return Verdict(exercise, "not yet", hint)
    if theirs is None:
        return Verdict(exercise, "not started", "Hint: " + " ".join(trial.__doc__.split()))
    return Verdict(exercise, "not yet", hint)


def fault(key, theirs, remarks=()):
    """What is wrong with a student's outcomes, or "" if nothing is."""
    if len(theirs) == len(key["right"]) and all(map(agree, key["right"], theirs)):
        return ""
    if NO_RETURN in theirs:
        return NO_RETURN
    for hint, wrong in key["mistakes"]:
        # A mistake is recognised by its numbers on every trial, so its hint is sure to fit.
        if all(map(agree, wrong, theirs)) and not all(isinstance(w, str) for w in wrong):
            return hint
    return " ".join([*remarks, describe(key, theirs)])


def describe(key, theirs):
    """What can be said of a mistake that we do not know, from its results alone."""
    pairs = list(zip(key["right"], theirs, strict=True))
    wrong = [(right, got) for right, got in pairs if not agree(right, got)]
    for right, got in wrong:
        if isinstance(got, str):
            return got
        if np.shape(got) != np.shape(right):
            return f"Its result has the shape {np.shape(got)}, and should have {np.shape(right)}."
        if not np.isfinite(got).all():
            return "Its result holds nan or inf. Look at each division and each root."

    rights, gots = (np.concatenate([np.ravel(pair[k]) for pair in pairs]) for k in (0, 1))
    factor, offset = gots @ rights / (rights @ rights), np.mean(gots - rights)
    if agree(-rights, gots):
        return "Its result has the right size and the wrong sign."
    if gots.any() and agree(factor * rights, gots):
        return f"Its result is always {factor:.4g} times the right one."
    if agree(rights + offset, gots):
        return f"Its result is always {abs(offset):.4g} too {'high' if offset > 0 else 'low'}."
    if all(np.shape(right) == (2,) for right, _ in pairs):
        for k, (good, bad) in enumerate([("first", "second"), ("second", "first")]):
            if all(agree(right[k], got[k]) for right, got in pairs):
                return f"Its {good} number is right, and its {bad} is not."
    right, got = (np.ravel(values) for values in wrong[0])
    worst = np.abs(got - right).argmax()
    return (
        f"It is wrong on {len(wrong)} of {len(pairs)} random inputs: one of its numbers is "
        f"{got[worst]:.7g} and should be {right[worst]:.7g}. Try it on a case that you can do "
        "by hand, with no argument equal to 0 or 1."
    )


def habits(function):
    """Sentences on the two usual ways to be right for the notebook's data and for no other."""
    if not inspect.isfunction(function):
        return
    used = names_read(function, "LOAD_FAST", "LOAD_DEREF")
    for name in inspect.signature(function).parameters:
        if name not in used:
            yield f"It never uses its argument `{name}`."
    for name in sorted(names_read(function, "LOAD_GLOBAL")):
        if isinstance(function.__globals__.get(name), np.ndarray | float | int):
            yield f"It reads the notebook's `{name}`, but the check passes in other data."


def names_read(function, *instructions):
    """The names that a function, or any function inside it, loads with these instructions."""
    names, codes = set(), [function.__code__] if inspect.isfunction(function) else []
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
        for step in dis.get_instructions(code):
            if any(instruction in step.opname for instruction in instructions):
                names.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return names
