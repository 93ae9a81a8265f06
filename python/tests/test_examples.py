"""The examples in the docstrings and in the manual run, and print what they show."""

import doctest
import importlib
from pathlib import Path

import pytest


@pytest.mark.parametrize("module", ["quis", "quis._kappa", "quis._questions", "quis._results"])
def test_the_docstrings(module):
    failed, attempted = doctest.testmod(importlib.import_module(module), optionflags=doctest.ELLIPSIS)
    assert attempted > 0 and failed == 0


def test_the_manual():
    failed, attempted = doctest.testfile(str(Path(__file__).parents[2] / "docs/python.md"), module_relative=False)
    assert attempted > 0 and failed == 0
