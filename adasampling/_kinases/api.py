"""``assign_kinases``."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from adasampling._io.substrates import as_pairs
from adasampling._kinases.distinctness import with_distinctness
from adasampling._kinases.matching import Matched, match_substrates
from adasampling._kinases.response import Response
from adasampling._kinases.sites import measured_sites
from adasampling._messages import counted, first_few, warn
from adasampling._ranking import Screen, screen
from adasampling._ranking.plan import FEWEST_TO_VALIDATE
from adasampling._runtime import one_call
from adasampling._types import Seed, Substrates
from adasampling.errors import AdaSamplingError
from adasampling.evidence._windows import CORE, Relatives, middle_part

# Databases give most kinases a stray site of the other kind. MAP2Ks, which take both, have a third.
_LEAST_SHARE_OF_A_RESIDUE = 0.25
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
    matched = match_substrates(ids, windows, as_pairs(substrates), genes)
    rows = pd.DataFrame(index=pd.Index(matched.ids, dtype=object, name=ids.name, tupleize_cols=False))
    rows["window"] = [middle_part(window, CORE) if window else "" for window in matched.windows]
    if not any(windows) and not (profiles and measurements.shape[1]):
        raise AdaSamplingError("The sites have neither windows nor measurements to learn from.")
    is_measured = np.arange(len(rows)) < len(ids)
    residues, sets, eligible, skipped = _by_residue(matched, is_measured)
    known = np.flatnonzero(np.any(list(sets.values()), axis=0))
    groups = len(rows) + np.arange(len(rows))
    groups[known] = Relatives(rows.index, rows["window"].tolist()).groups(known)

    # Without windows there are no outside rows, and the measurements are all that there is to go by.
    responds = any(windows) and profiles and measurements.shape[1]
    result = screen(
        rows if any(windows) else measurements,
        sets,
        sequences="window" if any(windows) else None,
        evidence=[Response(measurements, groups)] if responds else [],
        eligible=eligible,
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
        odds = [sets[kinase].sum() / eligible[kinase].sum() for kinase in scores]
        scores = expit(logit(scores) + _TRUST_IN_COUNTS * np.log(odds, dtype=np.float32))
    validation = result.validation.assign(
        residues=pd.Series(residues), n_measured=[int(sets[kinase][is_measured].sum()) for kinase in scores]
    )
    untested = validation.index[validation["auroc"].isna()] if cv else []
    caution = (
        f"The substrates of {counted(len(untested), 'kinase')} lie on fewer than {FEWEST_TO_VALIDATE} proteins, "
        f"too few to validate: {first_few(untested, 3)}."
    )
    result = replace(
        result,
        cautions=[caution] * bool(len(untested)),
        scores=scores,
        validation=validation,
        skipped=result.skipped | skipped,
        notes=[*matched.notes, *result.notes],
    )
    return with_distinctness(_only(result, kinases), rows["window"], sets, eligible, groups)


def _by_residue(
    matched: Matched, is_measured: np.ndarray
) -> tuple[dict[str, str], dict[str, np.ndarray], dict[str, np.ndarray], dict[str, str]]:
    """Return each kinase's residues, its substrates and the sites it could take, or why it is skipped."""
    letters = np.array(matched.residues)
    masks = {"ST": letters != "Y", "Y": np.isin(letters, ["Y", ""]), "STY": np.ones(len(letters), dtype=bool)}
    residues, sets, eligible, skipped = {}, {}, {}, {}
    for kinase, rows in matched.sets.items():
        tyrosines = matched.tyrosine_shares[kinase]
        taken = "ST" * (not tyrosines > 1 - _LEAST_SHARE_OF_A_RESIDUE)
        taken += "Y" * (not tyrosines < _LEAST_SHARE_OF_A_RESIDUE)
        members = np.isin(np.arange(len(letters)), rows) & masks[taken]
        if not members.any():
            skipped[kinase] = "None of its substrates is among the sites, or has a window to learn from."
        elif not (masks[taken] & is_measured & ~members).any():
            skipped[kinase] = f"The table has no other site on {' or '.join(taken)}."
        else:
            residues[kinase], sets[kinase], eligible[kinase] = taken, members, masks[taken]
    if not sets:
        kinase, reason = next(iter(skipped.items()))
        raise AdaSamplingError(
            f"No kinase can be scored. Of {first_few([kinase])}: {reason} "
            f"The table's ids begin {first_few(matched.ids[:3])}."
        )
    if skipped:
        kinases = counted(len(skipped), "kinase")
        matched.notes.append(
            f"Skipped {kinases} with no site to learn from or to score: {first_few(skipped)}."
        )
    for note in matched.notes:
        warn(note)
    return residues, sets, eligible, skipped


def _only(result: Screen, kinases: Iterable[str] | None) -> Screen:
    if kinases is None:
        return result
    names: Mapping[str, str] = {kinase.upper(): kinase for kinase in result}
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
