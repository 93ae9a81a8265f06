"""The tests run on the installed package, each in its own copy of the simulated sample."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def sample(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(REPOSITORY / "data", tmp_path / "data"))


@pytest.fixture
def script():
    """The `quis` command that the wheel installs."""
    return Path(sysconfig.get_path("scripts")) / "quis"


@pytest.fixture
def command(script):
    """Runs a command and gives its JSON. QUIS_BINARY names a native binary to use in the place of the wheel's."""

    def run(*arguments):
        done = subprocess.run([os.environ.get("QUIS_BINARY", script), *arguments], capture_output=True, check=False)
        assert done.returncode in (0, 1, 3), done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture
def evals():
    return [{"item": n, "reviewer": "judge", "label": "pass" if n % 2 else "fail"} for n in range(60)]


@pytest.fixture
def gold(evals):
    return [{"item": row["item"], "source": "human", "label": row["label"]} for row in evals]
