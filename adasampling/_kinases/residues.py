"""Which residues each kinase takes, and so which rows it learns from and scores."""

from dataclasses import dataclass, field

import numpy as np

from adasampling._kinases.matching import Matched
from adasampling._messages import first_few, quote
from adasampling.errors import AdaSamplingError

# Databases give many kinases a stray site of the other kind. MAP2Ks, which take both, have a third or more.
_LEAST_SHARE = 0.25


@dataclass
class Kinases:
    """``sets`` and ``eligible`` are masks of the rows: the substrates, and the sites that could be."""

    residues: dict[str, str] = field(default_factory=dict)
    sets: dict[str, np.ndarray] = field(default_factory=dict)
    eligible: dict[str, np.ndarray] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)

    @property
    def known(self) -> np.ndarray:
        """The rows that are any kinase's substrate."""
        return np.flatnonzero(np.any(list(self.sets.values()), axis=0))


def by_residue(matched: Matched, is_measured: np.ndarray) -> Kinases:
    """A site, or a kinase, whose residue is not known goes with any."""
    letters, kinases = np.array(matched.residues), Kinases()
    masks = {"ST": letters != "Y", "Y": np.isin(letters, ["Y", ""]), "STY": np.ones(len(letters), dtype=bool)}
    for kinase, rows in matched.sets.items():
        tyrosines = matched.tyrosine_shares[kinase]
        taken = "ST" if tyrosines < _LEAST_SHARE else "Y" if tyrosines > 1 - _LEAST_SHARE else "STY"
        members = np.isin(np.arange(len(letters)), rows) & masks[taken]
        if not members.any():
            kinases.skipped[kinase] = (
                "None of its substrates is among the sites, or has a window to learn from."
            )
        elif not (masks[taken] & is_measured & ~members).any():
            kinases.skipped[kinase] = f"The table has no other site on {' or '.join(taken)}."
        else:
            kinases.residues[kinase], kinases.sets[kinase] = taken, members
            kinases.eligible[kinase] = masks[taken]
    if not kinases.sets:
        kinase, reason = next(iter(kinases.skipped.items()))
        raise AdaSamplingError(
            " ".join([f"No kinase can be scored. Of {quote(kinase)}: {reason}", *matched.notes])
            + f" The table's ids begin {first_few(matched.ids[:3])}."
        )
    return kinases
