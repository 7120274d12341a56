"""Finding the known substrates among the measured sites, by id and by window."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from adasampling._ids.sites import residue_of, site_of
from adasampling._io.sites.names import PADDING, Site, middle
from adasampling._messages import counted, first_few
from adasampling.evidence._windows import CORE, middle_part

_DISAGREES = "sequence disagrees"
_KEY_WIDTH = 9
_FEWEST_IN_KEY = 7
# Shares of the residues around a site. Orthologues differ in a few; other sites in nearly all.
_ENOUGH_WITH_THE_SAME_ID, _ENOUGH_ON_THE_SAME_PROTEIN = 0.5, 0.78


@dataclass
class Matched:
    """The measured sites, followed by the known windows that were not measured."""

    ids: list[Hashable]
    windows: list[str]
    residues: list[str]
    sets: dict[str, list[int]] = field(default_factory=dict)
    """Each kinase's substrates, as positions in these lists."""
    tyrosine_shares: dict[str, float] = field(default_factory=dict)
    """Among all of a kinase's known sites, used or not. NaN if none names its residue."""
    notes_on_unused: list[str] = field(default_factory=list)
    ways: list[tuple[str, Hashable, str]] = field(default_factory=list)
    """For each known site: how it was given, the measured site that it is or None, and how that was found."""

    @property
    def notes(self) -> list[str]:
        return [*self.notes_on_disagreement, *self.notes_on_unused]

    @property
    def notes_on_disagreement(self) -> list[str]:
        sites = [given for given, _, how in self.ways if how.startswith(_DISAGREES)]
        text = (
            f"For {counted(len(sites), 'known site')}, the table's row with the same id has another "
            f"residue or sequence, and was not taken as a substrate: {first_few(sites)}."
        )
        return [text] * bool(sites)

    def cores(self) -> pd.Series:
        """Return by id the part of each window that a motif is learnt from."""
        cores = [window and middle_part(window, CORE) for window in self.windows]
        return pd.Series(cores, pd.Index(self.ids, object, tupleize_cols=False), name="window")


class _MeasuredSites:
    def __init__(
        self, ids: pd.Index, windows: Sequence[str], genes: Mapping[str, str], key_width: int
    ) -> None:
        self._windows, self._genes, self._key_width = windows, genes, key_width
        self._sites = [site_of(given) for given in ids]
        self.residues = [
            middle(window) or (site.residue if site else "")
            for site, window in zip(self._sites, windows, strict=True)
        ]
        self._on_protein: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._with_key: dict[str, list[int]] = defaultdict(list)
        for row, (site, window) in enumerate(zip(self._sites, windows, strict=True)):
            if site:
                self._on_protein[site.protein.upper()].append((row, site.position))
            if len((key := middle_part(window, key_width)).strip(PADDING)) >= _FEWEST_IN_KEY:
                self._with_key[key].append(row)

    def find(self, site: Site | None, window: str) -> tuple[list[int], str]:
        """Return the rows that are this site, and how they were found."""
        if site and site.id in self._genes:
            site = site_of(self._genes[site.id])
        neighbours = self._on_protein.get(self._genes.get(site.protein, site.protein), []) if site else []
        same_id = [row for row, position in neighbours if site and position == site.position]
        rows = [
            row
            for row in same_id
            if site
            and len({site.residue, self.residues[row]} - {""}) < 2
            and _agreement(window, self._windows[row], 1) >= _ENOUGH_WITH_THE_SAME_ID
        ]
        disagrees, how = bool(same_id) and not rows, "id" if rows else "window"
        rows = rows or self._with_key.get(middle_part(window, self._key_width), [])
        if not rows and window:
            alike = {row: _agreement(window, self._windows[row], 0) for row, _ in neighbours}
            needed = max(_ENOUGH_ON_THE_SAME_PROTEIN, *alike.values(), 0)
            rows = [row for row in alike if alike[row] >= needed and self.residues[row] == middle(window)]
            how = "similar window on the protein"
        if disagrees:
            return rows, f"{_DISAGREES}, so by {how}" if rows else _DISAGREES
        return rows, how if rows else "not measured"


def match_substrates(
    ids: pd.Index, windows: Sequence[str], pairs: pd.DataFrame, genes: Mapping[str, str]
) -> Matched:
    """Match by id, or else by window. ``genes`` gives the ids' name for an accession or a shared site."""
    pairs = pairs.astype(object).where(pairs.notna(), "")
    key_width = min(
        _KEY_WIDTH, max(map(len, pairs["window"])) or _KEY_WIDTH, max(map(len, windows)) or _KEY_WIDTH
    )
    measured = _MeasuredSites(ids, windows, genes, key_width)
    matched = Matched(list(ids), list(windows), list(measured.residues))
    has_windows = any(windows)
    outside: dict[str, int] = {}
    rows_of: dict[tuple[str, str], list[int]] = {}
    unusable = []
    for given, window in dict.fromkeys(zip(pairs["site"], pairs["window"], strict=True)):
        rows, how = measured.find(site_of(given), window)
        matched.ways.append((given or window, ids[rows[0]] if rows else None, how))
        if not rows and window and has_windows:
            # One site in several species or isoforms counts once.
            rows = [outside.setdefault(middle_part(window, _KEY_WIDTH), len(matched.ids))]
            if rows[0] == len(matched.ids):
                matched.ids.append(f"{given}{window};" if given else f"known {window}")
                matched.windows.append(window)
                matched.residues.append(middle(window))
        elif not rows and how != _DISAGREES:
            unusable.append(given or window)
        rows_of[given, window] = rows
    for kinase, given, window in pairs[["kinase", "site", "window"]].itertuples(index=False):
        matched.sets.setdefault(kinase, []).extend(rows_of[given, window])
    matched.sets = {kinase: sorted(set(rows)) for kinase, rows in matched.sets.items()}
    matched.tyrosine_shares = _tyrosine_shares(pairs, matched, rows_of)
    if unusable:
        matched.notes_on_unused.append(
            f"Nothing is learnt from {len(unusable):,} of the {counted(len(rows_of), 'known site')}, which "
            f"match no row {'and have no window' if has_windows else 'of a table without windows'}: "
            f"{first_few(unusable, 3)}."
        )
    return matched


def _tyrosine_shares(
    pairs: pd.DataFrame, matched: Matched, rows_of: Mapping[tuple[str, str], list[int]]
) -> dict[str, float]:
    letters = pd.Series(
        [
            middle(window)
            or residue_of(given)
            or "".join(matched.residues[row] for row in rows_of[given, window][:1])
            for given, window in zip(pairs["site"], pairs["window"], strict=True)
        ],
        pairs["kinase"],
    )
    return (letters == "Y").astype(float).where(letters != "").groupby(level=0).mean().to_dict()


def _agreement(first: str, second: str, if_unknown: float) -> float:
    """Return the share of the residues around the site that agree, where both windows have enough."""
    one, other = middle_part(first, CORE), middle_part(second, CORE)
    same = [
        a == b
        for at, (a, b) in enumerate(zip(one, other, strict=True))
        if PADDING not in (a, b) and at != CORE // 2
    ]
    return sum(same) / len(same) if len(same) >= _FEWEST_IN_KEY - 1 else if_unknown
