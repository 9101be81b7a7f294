"""Getting in: the README's commands, the wheel and the source distribution."""

import os
import shutil
import subprocess
import sys
import tarfile

import pytest
from markdown_pages import ROOT, readme_commands

downloads = pytest.mark.skipif(
    not os.environ.get("TSVR_REF_TEST_INSTALL"),
    reason="installs packages from the network: set TSVR_REF_TEST_INSTALL=1",
)
pytestmark = pytest.mark.xdist_group("install")


@pytest.fixture(scope="module")
def tracked():
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git clone")
    return subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()


@pytest.fixture(scope="module")
def sdist(tracked, tmp_path_factory):
    """The source distribution of a fresh clone."""
    clone = tmp_path_factory.mktemp("clone")
    for name in tracked:
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, clone / name)
    subprocess.run([sys.executable, "-m", "build", "--sdist"], cwd=clone, check=True)
    return next(clone.glob("dist/*.tar.gz"))


@pytest.fixture
def unpacked(sdist, tmp_path):
    with tarfile.open(sdist) as archive:
        archive.extractall(tmp_path, filter="data")
    return next(tmp_path.iterdir())


def paste(shell, lines, folder, **variables):
    """Type the lines into an interactive shell, whose pip refuses to install system-wide."""
    if not shutil.which(shell[0]):
        pytest.skip(f"needs {shell[0]}")
    ours = ("PYTHONPATH", "VIRTUAL_ENV", "PYTEST_", "TSVR_REF_")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    path = [p for p in env["PATH"].split(os.pathsep) if p != os.path.dirname(sys.executable)]
    env |= {"PATH": os.pathsep.join(path), "PIP_REQUIRE_VIRTUALENV": "1", **variables}
    env["PIP_COMPILE"] = "0"  # to save time
    done = subprocess.run(
        [*shell, "-i"],
        input="\n".join(["set -e", *lines, "exit\n"]),
        cwd=folder,
        env=env,
        capture_output=True,
        text=True,
        start_new_session=True,  # or it would read the terminal that runs the tests
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@downloads
def test_the_sdist_holds_every_file(unpacked, tracked):
    assert [name for name in tracked if not (unpacked / name).exists()] == []


@downloads
def test_the_first_command_works_alone_in_bash(unpacked):
    # `explain` then runs away from the sources, so it has only what the wheel installed.
    lines = [
        *readme_commands("tsvr-ref reproduce"),
        "cd results",
        "../.venv/bin/tsvr-ref explain 24",
    ]
    printed = paste(["bash", "--norc"], lines, unpacked)
    assert list(unpacked.glob("results/table1*.csv"))
    assert "Erratum" in printed


@downloads
def test_the_test_command_works_alone_in_zsh_and_in_the_sdist(unpacked):
    # Every test file is collected, and one equation's tests are run.
    lines = readme_commands("pytest")
    printed = paste(["zsh", "--no-rcs"], lines, unpacked, PYTEST_ADDOPTS="--equation 24")
    assert " passed" in printed


@pytest.mark.parametrize("word", ["tsvr-ref reproduce", "pytest"])
def test_the_windows_form_runs_the_same_commands(word):
    posix = "\n".join(readme_commands(word))
    windows = posix.replace("python3", "py").replace(".venv/bin/", ".venv\\Scripts\\")
    assert readme_commands(word, "powershell") == windows.splitlines()


@pytest.mark.parametrize("word", ["tsvr-ref reproduce", "pytest", "build_site", "jupyter lab"])
def test_each_block_makes_its_environment_and_names_it(word):
    # Activating it is not enough: zsh may remember another pytest from before the install.
    create, *rest = readme_commands(word)
    assert create == "python3 -m venv .venv"
    assert all(line.startswith(".venv/bin/") for line in rest)
