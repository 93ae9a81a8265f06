"""A function for each command on ratings. The examples run in a copy of the simulated sample, `data/`."""

import datetime
import math
import os
from collections.abc import Iterable
from typing import Literal, Unpack

from . import _native
from ._errors import QuisError
from ._inputs import Call, Data, Inputs
from ._results import Answer, Report


def run(*data: Data, out: str | os.PathLike[str] | None = None, **inputs: Unpack[Inputs]) -> Report:
    """Assesses every reviewer against people's labels. See `Inputs` for the arguments.

    `data` is a sheet or any other inputs, and quis says on standard error how it reads them. Two plain columns are the
    reviewer's ratings and then the person's.

    With `out`, it writes the report folder there. With `state`, it then adds the run to the history, so a run whose
    report cannot be written is not recorded.

    >>> import quis
    >>> report = quis.run(settings=("quis.toml", {"trust": {"min_kappa": 0.7}}))
    >>> report.verdict, report.to_dict()["policy"]["min_kappa"]
    ('FAIL', 0.7)
    """
    return Report(_native.run(Call(inputs, data=data, out=None if out is None else os.fspath(out)), out))


def trust(reviewer: str, *data: Data, **inputs: Unpack[Inputs]) -> Answer:
    """One reviewer's verdict, whatever the others' are. The table `trust` has its figures. `data` is as for `run`.

    >>> import quis
    >>> quis.trust("skeptic", settings="quis.toml").verdict
    'PASS'
    """
    outcome = _native.trust(Call(inputs, data=data), reviewer)
    return Answer(outcome, f"Can {reviewer} be trusted?", "reviewers", ["trust"])


def disagreements(
    *data: Data,
    reviewer: str | None = None,
    dimension: str | Iterable[str] = (),
    kind: Literal["miss", "false_alarm"] | None = None,
    slice: tuple[str, object] | None = None,
    limit: int | None = None,
    **inputs: Unpack[Inputs],
) -> Answer:
    """The items on which a reviewer and people differ, in the table `disagreements`. `data` is as for `run`.

    Each row has the whole item and both sides' reasons. Missed failures come first, and held-out items stay hidden.
    `slice` is a field and a value to keep to. PASS says only that there were labels to look at.

    >>> import quis
    >>> len(quis.disagreements(reviewer="speedy", kind="miss", limit=3, settings="quis.toml").table("disagreements"))
    3
    """
    chosen = None if slice is None else _two("slice", slice)
    wanted = {
        "reviewer": reviewer,
        "dimensions": _names(dimension),
        "kind": kind,
        "slice": chosen,
        "limit": None if limit is None else _limit(limit),
    }
    outcome = _native.disagreements(Call(inputs, chosen[0] if chosen else None, data), wanted)
    return Answer(outcome, "Were there labels to set beside the ratings?", None, ["disagreements"])


def accept_baseline(reason: str, *, by: str | None = None, **inputs: Unpack[Inputs]) -> Answer:
    """Makes the last run in `state` the one that later runs are held to, and records who decided, when and why.

    It reads no ratings. `by` is the user's login name unless it is given.

    >>> import quis
    >>> _ = quis.run(settings="quis.toml", state="history")
    >>> quis.accept_baseline("the first audit", by="ana", state="history").to_dict()["baseline"]["by"]
    'ana'
    """
    return Answer(_native.accept_baseline(Call(inputs), reason, by), "Is there a baseline?", None, [])


def compare(
    a: str | None = None,
    b: str | None = None,
    *,
    dimension: str | Iterable[str] = (),
    margin: float | None = None,
    limit: int = 100,
    **inputs: Unpack[Inputs],
) -> Answer:
    """Whether `b` agrees with people as well as `a` does. Each is `REVIEWER` or `REVIEWER@VERSION`.

    It is PASS if `b` is shown to be no worse, by `margin` in kappa. `limit` is how many broken and fixed items to list.
    With no names it ranks all reviewers, and PASS then says only that there is a ranking.

    >>> import quis
    >>> quis.compare("stylist@v1", "stylist@v2", settings="quis.toml").verdict
    'FAIL'
    """
    pair = None if a is None and b is None else _two("compare", (a, b))
    outcome = _native.compare(Call(inputs, compare={"margin": margin}), pair, _names(dimension), _limit(limit))
    if pair is None:
        return Answer(outcome, "Can the reviewers be ranked?", "compare", ["ranking"])
    return Answer(outcome, f"Is {b} as good as {a}?", "compare", ["compare"])


def estimate(
    *,
    by: str | Iterable[str] = (),
    reviewer: str | None = None,
    dimension: str | Iterable[str] = (),
    versus: tuple[object, object] | None = None,
    at_least: float | None = None,
    assume_stable: bool = False,
    since: str | datetime.date | None = None,
    **inputs: Unpack[Inputs],
) -> Answer:
    """The pass rate or mean score that people would have given all the judged items, for each value of `by`.

    With `versus`, it is PASS if the second of two slices is shown to be no worse than the first. With `at_least`, it is
    PASS if every slice is shown to reach that. With neither, PASS says only that every slice has an estimate.
    The table `differences` has the outcome of `versus`.

    `assume_stable` lets a trusted reviewer's error rates serve every slice, even one with no labels. `since` keeps to
    the items that were rated from that date or time on, which is in UTC unless it names a zone.

    >>> import quis
    >>> quis.estimate(by="area", reviewer="skeptic", at_least=0.9, settings="quis.toml").verdict
    'FAIL'
    """
    if at_least is not None and not math.isfinite(at_least):
        raise QuisError("usage", f"at_least is {at_least}", "Give a number, such as 0.9.")
    wanted = {
        "reviewer": reviewer,
        "dimensions": _names(dimension),
        "versus": None if versus is None else _two("versus", versus),
        "at_least": at_least,
        "assume_stable": assume_stable,
        "since": since.isoformat() if isinstance(since, datetime.date) else since,
    }
    outcome = _native.estimate(Call(inputs, by=_names(by) or None), wanted)
    has_bar = versus is not None or at_least is not None
    question = "Is the work good enough?" if has_bar else "Can people's rating of the work be estimated?"
    return Answer(outcome, question, "estimates", ["estimates", "differences"])


def route(*, min_accuracy: float | None = None, **inputs: Unpack[Inputs]) -> Answer:
    """Finds the rule that leaves the most items to the reviewers, while those can be trusted.

    `min_accuracy` is a share of exact agreement with people that those items have to reach too. The table `items` has
    every judged item with its rating, which is null where a person has to look.

    >>> import quis
    >>> quis.route(settings="quis.toml").table("items").columns
    ['item', 'dimension', 'rating', 'source']
    """
    outcome = _native.route(Call(inputs, route={"min_accuracy": min_accuracy}))
    return Answer(outcome, "Can some items be left to the reviewers?", "route", ["route", "items"])


def agree(*data: Data, **inputs: Unpack[Inputs]) -> Answer:
    """Whether the people who label agree with one another. It needs only the gold.

    >>> import quis
    >>> gold = [{"item": n, "reviewer": who, "source": "human", "label": n % 2} for n in range(60) for who in "ab"]
    >>> quis.agree(gold=gold).verdict
    'PASS'
    """
    outcome = _native.agree(Call(inputs, data=data))
    return Answer(outcome, "Do people agree with one another?", "people", ["agree", "human_pairs"])


def drift(old: str | None = None, new: str | None = None, **inputs: Unpack[Inputs]) -> Answer:
    """Whether the ratings stayed put from one version of a rubric to the next, or from `old` to `new`.

    It compares the items that were rated under both, and needs no gold.

    >>> import quis
    >>> quis.drift("v1", "v2", settings="quis.toml").to_dict()["drift"][0]["status"]
    'drifted'
    """
    versions = {} if old is None and new is None else dict(zip(["from", "to"], _two("drift", (old, new)), strict=True))
    return Answer(_native.drift(Call(inputs, drift=versions)), "Are the ratings stable?", "drift", ["drift"])


def converge(item: str | int | None = None, **inputs: Unpack[Inputs]) -> Answer:
    """Whether the scores have settled in every review loop, or in those of one item.

    >>> import quis
    >>> evals = [{"item": "pr-1", "round": n, "score": score} for n, score in enumerate([4, 8, 8, 8], 1)]
    >>> quis.converge(evals=evals).verdict
    'PASS'
    """
    outcome = _native.converge(Call(inputs), None if item is None else str(item))
    return Answer(outcome, "Have the review loops settled?", "loops", ["loops"])


def queue(
    *,
    limit: int = 20,
    labeller: str | None = None,
    pool: Literal["unlabelled", "disputed", "overlap"] = "unlabelled",
    dimension: str | Iterable[str] = (),
    slice: tuple[str, object] | None = None,
    ids_only: bool = False,
    uniform: bool = False,
    between: tuple[str, str] | None = None,
    recheck: bool = False,
    **inputs: Unpack[Inputs],
) -> Answer:
    """What a person should label next, in the table `items`. It is PASS if the queue is open or done.

    The `pool` is of items that no person has labelled, that reviewers dispute, or that need a second person. `slice` is
    a field and a value to keep to. `ids_only` serves items that have no content too, and `uniform` passes over an open
    draw. `between` names two reviewers or versions, to serve only the items on which they differ. `recheck` serves
    labelled items for a blind second look. A label has to keep every column of its item but `content`.

    >>> import quis
    >>> len(quis.queue(limit=5, settings="quis.toml").table("items"))
    5
    """
    chosen = None if slice is None else _two("slice", slice)
    selection = {
        "labeller": labeller,
        "pool": pool,
        "dimensions": _names(dimension),
        "slice": chosen,
        "ids_only": ids_only,
        "uniform": uniform,
        "between": None if between is None else _two("between", between),
        "recheck": recheck,
    }
    outcome = _native.queue(Call(inputs, chosen[0] if chosen else None), selection, _limit(limit))
    return Answer(outcome, "Is the labelling queue in working order?", None, ["items"])


def open_draw(
    *, ids_only: bool = False, without_earlier_labels: bool = False, abandon: bool = False, **inputs: Unpack[Inputs]
) -> Answer:
    """Freezes the rated items for the `exact` rule, as `quis draw open` does. It needs `state`.

    `queue` then serves the draw's items. `ids_only` admits items that have no content, and `without_earlier_labels`
    lets no earlier label count toward the proof. `abandon` gives up a draw that has no label yet.

    >>> import quis
    >>> evals = [{"item": n, "label": n % 2, "content": f"answer {n}"} for n in range(1000)]
    >>> quis.open_draw(evals=evals, state="state").verdict
    'PASS'
    """
    opened = _native.open_draw(Call(inputs), ids_only, without_earlier_labels, abandon)
    return Answer(opened, "Was a draw opened?", None, [])


def _names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _two(argument: str, values: tuple[object, object]) -> tuple[str, str]:
    match values:
        case (first, second) if first is not None and second is not None:
            return str(first), str(second)
    raise QuisError("usage", f"{argument} takes two values, and was given {values!r}", "Give both, or neither.")


def _limit(limit: int) -> int:
    if limit < 0:
        raise QuisError("usage", f"limit is {limit}", "Give a count of 0 or more.")
    return limit
