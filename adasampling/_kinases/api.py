"""``assign_kinases``."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from adasampling._features import first_copies, have_copies, joined_groups
from adasampling._inputs import as_matrix
from adasampling._io.sites.substrates import as_pairs
from adasampling._kinases.distinctness import distinctness
from adasampling._kinases.matching import match_substrates
from adasampling._kinases.residues import by_residue
from adasampling._kinases.response import Response
from adasampling._kinases.sites import measured_sites
from adasampling._messages import counted, first_few, warn
from adasampling._notes import Note
from adasampling._ranking import Options, Screen
from adasampling._ranking.api import screen_run
from adasampling._ranking.copies import copies_note, copies_sentence
from adasampling._ranking.options import Screening
from adasampling._ranking.positives import FEWEST_TO_VALIDATE
from adasampling._ranking.run import Recipe, Run
from adasampling._ranking.screen_result import screen_of
from adasampling._runtime import one_call
from adasampling._spelling import advice
from adasampling._types import Seed, Substrates
from adasampling.errors import AdaSamplingError
from adasampling.evidence._windows import Relatives

# Counts of substrates also measure fame. At 1, held-out sites are right no more often, and fewer kinases win.
_TRUST_IN_COUNTS = 0.75
# The log-odds that a profile must add to a kinase, or the prior alone would name it.
_TELLING_PROFILE = 0.5
_MOTIFS = "Motifs were learnt from each kinase's known substrates, measured or not, and from similar kinases."
_METHODS = {
    "candidates": "",
    "background": "Only the measured sites were candidates.",
    "eligible": "A site was scored only for the kinases that take its residue.",
}
_PRIOR = "A prior favoured kinases with more known substrates."


@one_call
def assign_kinases(
    sites: pd.DataFrame | pd.Series | Iterable[str],
    substrates: Substrates,
    *,
    sequences: str | None = "window",
    profiles: bool = True,
    kinases: Iterable[str] | None = None,
    min_positives: int = 5,
    equal_priors: bool = False,
    cv: int | None = 5,
    random_state: Seed = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Screen:
    """Score every phosphosite for every kinase, and validate each kinase on held-out proteins.

    Motifs are learnt from all known substrates, measured or not, and each kinase borrows from those that
    resemble it. The measurements count as far as held-out substrates show that they help.

    Parameters
    ----------
    sites
        A table as `read_sites` gives: ids, a column of windows and any measurements. Or windows alone.
    substrates
        A table as `read_substrates` gives, or a dictionary of each kinase's sites or windows. They are
        matched to the rows by id and by window, so they may come from another species.
    sequences
        The column of windows, or None if there is none.
    profiles
        Whether to use the measurements.
    kinases
        Report only these, such as the ones that the cells express. The motifs still learn from all.
    min_positives
        A kinase with fewer usable substrates, measured or not, is skipped.
    equal_priors
        By default a kinase with many known substrates is favoured over one with few, which makes the best
        kinase right more often. If true, a score says only how well a site fits the kinase.
    cv
        The number of folds. A protein's sites, look-alike windows and sites with equal measurements are
        held out together. 0 for none.
    random_state, n_jobs, progress
        As in `prioritize`.

    Returns
    -------
    Screen
        Sites × kinases, with NaN where a kinase does not take the residue. Its ``validation`` also has
        ``residues``, ``n_measured``, ``auroc_among_known`` and ``resembles``.
    """
    ids, windows, measurements, genes = measured_sites(sites, sequences)
    has_windows, has_profiles = any(windows), profiles and measurements.shape[1] > 0
    if not has_windows and not has_profiles:
        raise AdaSamplingError("The sites have neither windows nor measurements to learn from.")
    matched = match_substrates(ids, windows, as_pairs(substrates), genes)
    rows = matched.cores().rename_axis(ids.name).to_frame()
    is_measured = np.arange(len(rows)) < len(ids)
    found = by_residue(matched, is_measured)
    groups = len(rows) + np.arange(len(rows))
    groups[found.known] = Relatives(rows.index, rows["window"].tolist()).groups(found.known)
    # The sites of one peptide share their numbers. Without windows, the screen sees that for itself.
    n_copied = 0
    if has_windows and has_profiles:
        known, copies = found.known[found.known < len(ids)], np.arange(len(rows))
        copies[known] = known[first_copies(as_matrix(measurements, name="sites").source, known, wary=True)]
        if n_copied := int(have_copies(copies).sum()):
            groups = joined_groups(groups, copies)
    odds = {kinase: members.sum() / found.eligible[kinase].sum() for kinase, members in found.sets.items()}
    priors = {kinase: _TRUST_IN_COUNTS * np.log(own, dtype=np.float32) for kinase, own in odds.items()}
    options = Options(
        sequences="window" if has_windows else None,
        evidence=[Response(measurements, groups)] if has_windows and has_profiles else [],
        candidates=is_measured,
        background=is_measured,
        groups=groups,
        cv=cv,
        random_state=random_state,
        n_jobs=n_jobs,
        progress=progress,
    )
    screening = Screening(min_positives, None, found.eligible, {} if equal_priors else priors)
    # Without windows there are no outside rows, and the measurements are all that there is to go by.
    run = screen_run(rows if has_windows else measurements, found.sets, screening, options)

    methods = _METHODS | {"sequences": _MOTIFS * has_windows, "prior": _PRIOR * (not equal_priors)}
    if kinases is not None:
        methods["kinases"] = (
            f"Of {counted(len(run.outcomes), 'kinase')} that were learnt, we report a choice."
        )
        run = run.reporting(_wanted(run, kinases))
    notes = [Note("ids", "warning", text) for text in matched.notes]
    if cv and n_copied:
        notes.append(copies_note(n_copied, "known site"))
        methods["copies"] = copies_sentence("site")
    if found.skipped:
        skipped = f"{counted(len(found.skipped), 'kinase')} with no site to learn from or to score"
        notes.append(Note("skipped", "warning", f"Skipped {skipped}: {first_few(found.skipped)}."))
    if cv and (untested := [kinase for kinase in run.outcomes if not run.sets[kinase].validated]):
        text = (
            f"The substrates of {counted(len(untested), 'kinase')} lie on fewer than {FEWEST_TO_VALIDATE} "
            f"proteins, too few to validate: {first_few(untested, 3)}."
        )
        notes.append(Note("folds", "caution", text))
    if (is_blind := _without_evidence(run, windows)).any():
        text = (
            f"No best kinase for {counted(int(is_blind.sum()), 'site')} with no window and no telling "
            f"profile: {first_few(ids[is_blind], 3)}. {advice('read_sites takes', '--fasta gives')} windows "
            "from a FASTA file."
        )
        notes.append(Note("evidence", "warning", text))
    distinct, cautions, of_each = distinctness(run, rows["window"], found, groups)
    about = {
        kinase: (found.residues[kinase], found.sets[kinase][is_measured].sum()) for kinase in run.outcomes
    }
    recipe = Recipe(
        noun="site",
        set_noun="kinase",
        methods=methods,
        settings={"equal_priors": equal_priors},
        notes=[*notes, *cautions],
        without_best=is_blind,
        set_columns=pd.DataFrame(about.values(), list(about), ["residues", "n_measured"]).join(distinct),
        set_notes=of_each,
        skipped=found.skipped,
        matching=[("substrates", *way) for way in matched.ways],
    )
    result = screen_of(run.adding(recipe))
    result.scores.index = ids  # in the caller's own type
    return result


def _without_evidence(run: Run, windows: list[str]) -> np.ndarray:
    """Mark the sites without a window, unless their measurements speak for their best kinase."""
    is_blind = np.array([not window for window in windows])
    rows, scores = np.flatnonzero(is_blind), run.scores.to_numpy()
    best = np.nan_to_num(scores[rows], nan=-1).argmax(axis=1)
    profile = next((own.evidence for own in run.columns.sources if isinstance(own.evidence, Response)), None)
    for at in np.unique(best).tolist():
        own, known = rows[best == at], run.sets[run.scores.columns[at]]
        if not any(windows):
            is_blind[own] = (
                known.validated
                and run.outcomes[run.scores.columns[at]].held_out.figures()["auroc_low"] <= 0.5
            )
        elif profile:
            is_blind[own] = profile.learn(known.rows)[own] < _TELLING_PROFILE
    return is_blind


def _wanted(run: Run, kinases: Iterable[str]) -> list[str]:
    names = {kinase.upper(): kinase for kinase in run.outcomes}
    wanted = dict.fromkeys(str(name).upper() for name in ([kinases] if isinstance(kinases, str) else kinases))
    kept = [names[name] for name in wanted if name in names]
    lost = [name for name in wanted if name not in names]
    message = f"There are no scores for {first_few(lost)}, which were skipped or have no substrates."
    if not kept:
        raise AdaSamplingError(message)
    if lost:
        warn(message)
    return kept
