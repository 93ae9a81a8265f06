"""Can an AI reviewer be believed? quis sets its ratings beside people's labels, and answers PASS, FAIL or BLOCKED.

>>> import quis
>>> evals = [{"item": n, "reviewer": "judge", "label": n % 2 == 0} for n in range(60)]
>>> gold = [{"item": n, "source": "human", "label": n % 2 == 0} for n in range(60)]
>>> quis.run(evals=evals, gold=gold).verdict
'PASS'
"""

from ._errors import NotPassed, QuisError
from ._inputs import Data, Inputs, Settings
from ._kappa import Kappa, kappa
from ._native import VERSION as _VERSION
from ._questions import (
    accept_baseline,
    agree,
    compare,
    converge,
    disagreements,
    drift,
    estimate,
    open_draw,
    queue,
    route,
    run,
    trust,
)
from ._results import Answer, Report, Table, Verdict

__version__: str = _VERSION

__all__ = [
    "Answer",
    "Data",
    "Inputs",
    "Kappa",
    "NotPassed",
    "QuisError",
    "Report",
    "Settings",
    "Table",
    "Verdict",
    "accept_baseline",
    "agree",
    "compare",
    "converge",
    "disagreements",
    "drift",
    "estimate",
    "kappa",
    "open_draw",
    "queue",
    "route",
    "run",
    "trust",
]
