"""``screen``: many sets of positives in one pass."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from adasampling._engine import spawn_seeds
from adasampling._messages import counted, whole_number
from adasampling._ranking.api import check_sets
from adasampling._ranking.method import Method
from adasampling._ranking.options import Options, RankingArguments
from adasampling._ranking.plan import Plan, with_folds
from adasampling._ranking.scan import scan_all
from adasampling._ranking.screen_assembly import assemble_screen
from adasampling._ranking.screen_result import Screen
from adasampling._ranking.study import Study
from adasampling._ranking.table import read_rows
from adasampling._ranking.workflow import Sets
from adasampling._runtime import one_call
from adasampling._spelling import argument
from adasampling._types import Data, Rows
from adasampling.errors import AdaSamplingError

MOST_SETS = 50_000
MOST_SCORES = 2_000_000_000
_MEMBERS, _MEMBERS_OF_A_CHOSEN_CLASSIFIER = 2, 15


@one_call
def screen(
    data: Data | None,
    sets: Mapping[Any, Rows],
    *,
    min_positives: int = 5,
    max_positives: int | None = None,
    eligible: Mapping[Any, Rows] | None = None,
    **options: Unpack[RankingArguments],
) -> Screen:
    """Score every row for each of many sets, and validate each set.

    By default the sets learn together what each source of evidence is worth, and which rows resemble the
    positives of any set. That a row is itself in another set never counts for it.

    Parameters
    ----------
    data
        As in ``prioritize``.
    sets
        The positives of each set, as ``read_gene_sets`` gives.
    min_positives, max_positives
        A set with fewer or more positives among the rows is skipped.
    eligible
        For some sets, the only rows that could belong, such as tyrosines. The others get no score.
    **options
        Those of ``prioritize``, such as ``evidence``, ``aliases``, ``cv`` and ``classifier``. Here the
        default classifier is ``"stack"`` with 2 members (15 for any other), and ``n_rounds`` is 0.
    """
    check_sets(sets, MOST_SETS, "Screen them in parts.")
    members = _MEMBERS if options.get("classifier") in (None, "stack") else _MEMBERS_OF_A_CHOSEN_CLASSIFIER
    options.setdefault("n_estimators", members)
    options.setdefault("n_rounds", 0)
    settings, steps = Options(**options), Sets()
    sizes = _Sizes.of(min_positives, max_positives)
    method, (fit_seed, fold_seed) = Method.of(settings, "stack"), spawn_seeds(settings.random_state, 2)
    table = replace(read_rows(data, sets.values(), settings), hints=False)
    plans = steps.each(sizes.check, steps.matched(table, sets, eligible))
    if len(plans) * len(table.ids) > MOST_SCORES:
        raise AdaSamplingError(
            f"{len(table.ids):,} rows × {len(plans):,} sets is over the limit of {MOST_SCORES:,} scores. "
            "Screen the sets in parts."
        )
    design, plans = steps.prepared(table, method, plans)
    if isinstance(settings.cv, Mapping | pd.Series):
        plans = steps.each(lambda plan: with_folds(table, [plan], fold_seed)[0], plans)
    study = Study(design, with_folds(table, list(plans.values()), fold_seed), [method], fit_seed).sharing()
    return assemble_screen(table, study, list(plans), steps, scan_all(table, study))


@dataclass(frozen=True)
class _Sizes:
    least: int
    most: float

    @classmethod
    def of(cls, least: int, most: int | None) -> "_Sizes":
        least = whole_number(argument("min_positives"), least)
        return cls(least, np.inf if most is None else whole_number(argument("max_positives"), most, least))

    def check(self, plan: Plan) -> Plan:
        found = f"It has {counted(len(plan.positives), 'positive')} among the rows"
        if len(plan.positives) < self.least:
            raise AdaSamplingError(f"{found}, fewer than {argument('min_positives', self.least)}.")
        if len(plan.positives) > self.most:
            raise AdaSamplingError(f"{found}, more than {argument('max_positives', self.most)}.")
        return plan
