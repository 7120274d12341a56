"""``assign_kinases``."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from adasampling._io.substrates import as_pairs
from adasampling._kinases.distinctness import with_distinctness
from adasampling._kinases.matching import match_substrates
from adasampling._kinases.residues import by_residue
from adasampling._kinases.response import Response
from adasampling._kinases.sites import measured_sites
from adasampling._messages import counted, first_few, warn
from adasampling._ranking import Screen, screen
from adasampling._ranking.plan import FEWEST_TO_VALIDATE
from adasampling._runtime import one_call
from adasampling._types import Seed, Substrates
from adasampling.errors import AdaSamplingError
from adasampling.evidence._windows import CORE, Relatives, middle_part

# Counts of substrates also measure fame. At 1, held-out sites are right no more often, and fewer kinases win.
_TRUST_IN_COUNTS = 0.75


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
        The number of folds. A protein's sites and look-alike windows are held out together. 0 for none.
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
    cores = [window and middle_part(window, CORE) for window in matched.windows]
    rows = pd.DataFrame({"window": cores}, pd.Index(matched.ids, object, name=ids.name, tupleize_cols=False))
    is_measured = np.arange(len(rows)) < len(ids)
    found = by_residue(matched, is_measured)
    groups = len(rows) + np.arange(len(rows))
    groups[found.known] = Relatives(rows.index, cores).groups(found.known)
    notes = list(matched.notes)
    if found.skipped:
        skipped = counted(len(found.skipped), "kinase")
        notes.append(f"Skipped {skipped} with no site to learn from or to score: {first_few(found.skipped)}.")
    for note in notes:
        warn(note)

    result = screen(
        # Without windows there are no outside rows, and the measurements are all that there is to go by.
        rows if has_windows else measurements,
        found.sets,
        sequences="window" if has_windows else None,
        evidence=[Response(measurements, groups)] if has_windows and has_profiles else [],
        eligible=found.eligible,
        candidates=is_measured,
        background=is_measured,
        groups=groups,
        min_positives=min_positives,
        cv=cv,
        random_state=random_state,
        n_jobs=n_jobs,
        progress=progress,
    )
    scores = result.scores.set_axis(ids)
    if not equal_priors:
        odds = [found.sets[kinase].sum() / found.eligible[kinase].sum() for kinase in result]
        scores = expit(logit(scores) + _TRUST_IN_COUNTS * np.log(odds, dtype=np.float32))
    n_measured = [int(found.sets[kinase][is_measured].sum()) for kinase in result]
    result = replace(
        result,
        scores=scores,
        validation=result.validation.assign(residues=pd.Series(found.residues), n_measured=n_measured),
        skipped=result.skipped | found.skipped,
        notes=[*notes, *result.notes],
        settings=result.settings | {"equal_priors": equal_priors},
        matching=pd.DataFrame(
            [("substrates", *way) for way in matched.ways], columns=result.matching.columns, dtype=object
        ),
    )
    result = _only(result, kinases)
    return with_distinctness(_with_untested(result) if cv else result, rows["window"], found, groups)


def _with_untested(result: Screen) -> Screen:
    untested = result.validation.index[result.validation["auroc"].isna()]
    caution = (
        f"The substrates of {counted(len(untested), 'kinase')} lie on fewer than {FEWEST_TO_VALIDATE} "
        f"proteins, too few to validate: {first_few(untested, 3)}."
    )
    return replace(result, cautions=[*result.cautions, caution]) if len(untested) else result


def _only(result: Screen, kinases: Iterable[str] | None) -> Screen:
    if kinases is None:
        return result
    names = {kinase.upper(): kinase for kinase in result}
    wanted = list(
        dict.fromkeys(str(name).upper() for name in ([kinases] if isinstance(kinases, str) else kinases))
    )
    kept = [names[name] for name in wanted if name in names]
    lost = (
        f"{first_few(name for name in wanted if name not in names)}, which were skipped or have no substrates"
    )
    if not kept:
        raise AdaSamplingError(f"There are no scores for {lost}.")
    if len(kept) < len(wanted):
        warn(f"There are no scores for {lost}.")
    positives = result.positives[result.positives["set"].isin(kept)]
    return replace(
        result, scores=result.scores[kept], validation=result.validation.loc[kept], positives=positives
    )
