"""Learn from the reference, and gather the evidence on every row of its table."""

from dataclasses import dataclass, replace

import numpy as np

from adasampling._engine import Engine, Member, out_of_bag_probabilities, spawn_seeds
from adasampling._inputs import LabelledMatrix
from adasampling._relabel.batches import Shift, labelled_shifts
from adasampling._relabel.features import Reference
from adasampling._relabel.judge import HeldOut, Judge
from adasampling._relabel.novelty import Outlook, reach_of
from adasampling._relabel.options import LabelOptions
from adasampling._relabel.posterior import as_view
from adasampling._relabel.query import Assessment, Query
from adasampling._relabel.sampling import HeldOutScheme
from adasampling._relabel.signal import classes_differ, predicts
from adasampling._relabel.space import Space
from adasampling._runtime import progress_bar

# For a new row, more members add much time and little to the judge's other views.
_MEMBERS_KEPT = 2
# The members may see what the tests of the class means do not. Chance gives them far less than this.
_PLAIN_LIFT = 0.6


@dataclass(frozen=True)
class Learnt:
    members: list[Member]
    judge: Judge
    held_out: HeldOut
    shifts: dict[int, Shift]


def learn(reference: Reference, batches: np.ndarray, options: LabelOptions) -> Learnt:
    features, codes, batches = reference.features, reference.codes, batches[reference.rows]
    space = Space.fit(features, codes)
    shifts = labelled_shifts(space.points(features), codes, batches)
    steps = np.zeros((batches.max() + 1, len(space.columns)))
    for batch, shift in shifts.items():
        steps[batch] = shift.step
    features = space.moved(features, steps[batches])

    round_seed, member_seed = spawn_seeds(options.random_state, 2)
    with progress_bar(options.progress, options.n_rounds + options.n_estimators, "fit") as bar:
        _, members = Engine(options.plugin, features, n_jobs=options.n_jobs, bar=bar).run(
            HeldOutScheme(codes, options.max_samples),
            spawn_seeds(round_seed, options.n_rounds),
            spawn_seeds(member_seed, options.n_estimators),
        )
        votes = out_of_bag_probabilities(members, features, n_jobs=options.n_jobs)
        measured = space.points(features) * space.scale * reference.units[space.columns]
        signal = classes_differ(measured, codes) or predicts(as_view(votes), codes, _PLAIN_LIFT)
        judge, held_out = Judge.fit(space, features, codes, votes, signal)
    return Learnt(members[:_MEMBERS_KEPT], judge, held_out, shifts)


def assess_table(
    matrix: LabelledMatrix,
    reference: Reference,
    learnt: Learnt,
    codes: np.ndarray,
    batches: np.ndarray,
    unlabelled_are_new: bool,
    n_jobs: int | None,
) -> tuple[Assessment, list[str]]:
    """Rows that were learnt from have held-out evidence. The others are read as a query would be."""
    rows, parts, notes = [reference.rows], [_of_reference(reference, learnt.held_out)], []
    left = np.ones(len(codes), dtype=bool)
    left[reference.rows] = False
    for labelled in (True, False):
        if len(chosen := np.flatnonzero(left & ((codes >= 0) == labelled))):
            known = {} if unlabelled_are_new and not labelled else learnt.shifts
            model = (reference.preparation, learnt.members, learnt.judge)
            query = Query.surveyed(*model, matrix, chosen, batches, known)
            rows.append(chosen)
            parts.append(query.assess(matrix, chosen, batches, codes, every_class=True, n_jobs=n_jobs))
            notes += [] if labelled else query.notes(parts[-1], "unlabelled row", reference.is_counts)
    return Assessment.joined(parts, np.argsort(np.concatenate(rows))), notes


def _of_reference(reference: Reference, held_out: HeldOut) -> Assessment:
    neighbours, codes = held_out.neighbours, reference.codes
    outlook = Outlook.of(neighbours, reach_of(neighbours), held_out.claims)
    unseen = np.empty((len(codes), 0))
    novelties = outlook.novelty(unseen, neighbours, outlook.remoteness(unseen, neighbours))
    support = neighbours.support(codes, codes)
    assessment = Assessment.of(held_out.evidence, novelties, support, reference.n_filled)
    return replace(assessment, novelty=np.where(reference.unmeasured, np.nan, novelties))
