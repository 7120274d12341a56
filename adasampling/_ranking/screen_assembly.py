"""Put a scan together as a ``Screen``."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from adasampling._ids import Matches
from adasampling._messages import counted, first_few, warn
from adasampling._ranking.assembly import common_notes, common_settings, matching_table, remarks
from adasampling._ranking.controls import fame_ranks
from adasampling._ranking.plan import Plan
from adasampling._ranking.result import Ranking
from adasampling._ranking.scan import Scan
from adasampling._ranking.screen_result import Screen
from adasampling._ranking.study import Study
from adasampling._ranking.table import Table
from adasampling._ranking.validation import COLUMNS, beats, figures
from adasampling._ranking.workflow import Sets, rank
from adasampling._runtime import one_call
from adasampling.errors import AdaSamplingError

_VALIDATION = ["n_positives", *COLUMNS[:3], "recall_at_100", "has_signal", "median_rank", "recall_at_500"]


@dataclass(frozen=True)
class Ranker:
    """Makes a set's whole ranking when it is asked for, with the screen's own scores."""

    table: Table
    study: Study
    places: dict[Any, int]

    @one_call
    def __call__(self, name: Any, scores: np.ndarray) -> Ranking:
        method = self.study.methods[0]
        study = replace(self.study, methods=[method, method.baseline()])
        return rank(self.table, study, self.places[name], scores)

    @one_call
    def motif(self, name: Any) -> pd.DataFrame | None:
        plan = self.study.plans[self.places[name]]
        return self.study.final_design(plan).motif(plan.positives)


def assemble_screen(table: Table, study: Study, names: list[Any], steps: Sets, scan: Scan) -> Screen:
    def succeeded(at: int) -> int:
        if at in scan.failures:
            raise AdaSamplingError(scan.failures[at])
        return at

    places = steps.each(succeeded, {name: at for at, name in enumerate(names)})
    index, plans = (
        pd.Index(list(places), name="set", tupleize_cols=False),
        [study.plans[at] for at in places.values()],
    )
    rows = [_validation(study, study.plans[at], scan.held_out[at][0]) for at in places.values()]
    validation = pd.DataFrame(rows, index).reindex(columns=list(dict.fromkeys([*_VALIDATION, *rows[0]])))
    shown = plans[0].roles.candidates
    scores = scan.scores[list(places.values())] if scan.failures else scan.scores
    held_out = np.hstack([scan.held_out[at] for at in places.values()])
    positives = {
        "set": index.repeat([len(plan.positives) for plan in plans]),
        "id": table.ids.to_flat_index()[np.concatenate([plan.positives for plan in plans])],
        "held_out_rank": held_out[0],
        "held_out_score": held_out[1],
    }
    notes = [*_set_notes(dict(zip(places, plans, strict=True)), steps.skipped), *common_notes(table, study)]
    for note in notes:
        warn(note)
    return Screen(
        scores=pd.DataFrame(
            scores.T, table.ids.copy() if shown is None else table.ids[shown], index, copy=False
        ),
        validation=validation,
        skipped=steps.skipped,
        positives=pd.DataFrame(positives),
        unmatched={
            name: p.matches.unmatched for name, p in zip(places, plans, strict=True) if p.matches.unmatched
        },
        notes=[*notes, *remarks(table, study)],
        settings=common_settings(table, study) | {"n_sets": len(plans), "shared": bool(study.shared)},
        releases={
            s.name: s.evidence.release for s in study.design.sources if getattr(s.evidence, "release", "")
        },
        matching=matching_table(
            {"positives": _merged([plan.matches for plan in plans])} | plans[0].roles.matches
        ),
        _ranker=Ranker(table, study, places),
    )


def _merged(each: list[Matches]) -> Matches:
    merged = Matches(unmatched=list(dict.fromkeys(given for matches in each for given in matches.unmatched)))
    for matches in each:
        merged.found |= matches.found
        merged.ambiguous |= matches.ambiguous
        merged.how |= matches.how
    return merged


def _validation(study: Study, plan: Plan, ranks: np.ndarray) -> dict[str, Any]:
    tested, n_compared = plan.tested, int(plan.compared().sum())
    row: dict[str, Any] = {"n_positives": len(plan.positives), "has_signal": False}
    fame = fame_ranks(study.design, plan)
    if fame is not None:
        row |= {"fame_auroc": np.nan, "beats_fame": False}
    if plan.validated:
        row |= dict(zip(COLUMNS, figures(ranks[tested], plan.groups[tested], n_compared), strict=True))
        row["has_signal"] = row["auroc_low"] > 0.5
        if fame is not None:
            row["fame_auroc"] = 1 - (fame[tested].mean() - 1) / n_compared
            row["beats_fame"] = row["has_signal"] and beats(ranks[tested], fame[tested], plan.groups[tested])
    return row | {"caution": " ".join(plan.giveaways)}


def _set_notes(plans: dict[Any, Plan], skipped: dict[Any, str]) -> list[str]:
    """One message for each kind of trouble, however many sets have it."""
    notes = []
    if skipped:
        name, reason = next(iter(skipped.items()))
        notes.append(
            f"Skipped {counted(len(skipped), 'set')}: {first_few(skipped)}. Of {first_few([name])}: {reason}"
        )
    if lost := dict.fromkeys(given for plan in plans.values() for given in plan.matches.unmatched):
        notes.append(
            f"Did not find {counted(len(lost), 'id')} of the sets among the rows: {first_few(lost)}."
        )
    if marked := {name: plan.giveaways[0] for name, plan in plans.items() if plan.giveaways}:
        notes.append(
            f"A column or a term all but marks the positives of {counted(len(marked), 'set')}: "
            f"{first_few(marked)}. For the first: {next(iter(marked.values()))}"
        )
    return notes
