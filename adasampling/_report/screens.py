"""The page of a ``Screen``, such as a kinome. Nothing is fitted again."""

from typing import Any

import numpy as np
import pandas as pd

from adasampling._ids import current_names
from adasampling._messages import counted, first_few
from adasampling._ranking import Screen
from adasampling._ranking.validation import COLUMNS
from adasampling._report import methods
from adasampling._report.listing import Listing
from adasampling._report.page import Page, Verdict
from adasampling._report.sets import (
    CANDIDATE,
    KNOWN,
    SetPart,
    best_names,
    clearest,
    judged,
    noun_of,
    other_names,
    sets_table,
)
from adasampling._report.tables import Table


def screen_page(screen: Screen) -> Page:
    order, cuts = clearest(screen.validation)
    validation, ids = screen.validation.iloc[order], screen.scores.index.to_flat_index()
    is_kinome = "residues" in validation
    noun, set_noun = ("site", "kinase") if is_kinome else (noun_of(screen.settings), "set")
    scores = screen.scores.to_numpy()[:, order]

    groups, nobody = screen.positives.groupby("set", sort=False).indices, np.empty(0, dtype=np.intp)
    members = [groups.get(name, nobody) for name in validation.index]
    held_out = screen.positives["held_out_rank"].to_numpy()
    # Rows that share an id share their standing. Positives that are no row get a code that no row has.
    codes = pd.factorize(np.r_[ids.to_numpy(object), screen.positives["id"].to_numpy(object)])[0]
    row_codes, positive_codes = np.split(codes, [len(ids)])
    known = [np.flatnonzero(np.isin(row_codes, positive_codes[own], kind="table")) for own in members]
    listing = Listing.of(scores, known)

    parts = []
    for at, (name, figures) in enumerate(zip(validation.index, validation.to_dict("records"), strict=True)):
        rows, ranks = listing.rows[at], held_out[members[at]]
        rank_of = dict(zip(positive_codes[members[at]].tolist(), ranks.tolist(), strict=True))
        columns = {
            "rank": listing.places[at] + 1,
            "score": scores[rows, at],
            "status": np.where(np.isin(rows, known[at], kind="table"), KNOWN, CANDIDATE).astype(object),
            "held_out_rank": np.array([rank_of.get(code, np.nan) for code in row_codes[rows].tolist()]),
        }
        ranks, method = ranks[~np.isnan(ranks)], screen.settings["classifier"]
        tested = {"method": method} | {column: figures[column] for column in COLUMNS}
        parts.append(
            SetPart(
                name=str(name),
                verdict=_set_verdict(figures, screen.unmatched.get(name, []), noun),
                rows=listing.on_page(rows),
                n_ranked=int(np.count_nonzero(~np.isnan(scores[:, at]))),
                columns=Table.of(columns),
                validation=Table.of({key: np.array([value]) for key, value in tested.items() if len(ranks)}),
                held_out={method: ranks} if len(ranks) else {},
                n_compared=_n_compared(ranks, figures["auroc"], len(ids)),
                motif=screen.motif(name),
            )
        )

    kept, about = ids[listing.kept], _about(screen, listing, parts, scores)
    labels = {"id": noun.capitalize(), "best": f"Best {set_noun}", "set": set_noun.capitalize()}
    overview = sets_table(validation, parts, kept, set_noun)
    skipped = Table.of(
        {"set": [*map(str, screen.skipped)], "reason": [*screen.skipped.values()]}, None, labels
    )
    matching = getattr(screen, "matching", pd.DataFrame())
    return Page(
        kind="sets",
        noun=noun,
        verdict=_verdict(screen, noun, set_noun),
        cuts=cuts + listing.cuts(len(ids), noun),
        methods=methods.of_screen(screen, noun, set_noun),
        releases=screen.releases,
        settings=screen.settings,
        shown={"overview": overview, "set_noun": set_noun, "skipped": skipped},
        data={
            "sets": parts,
            "overview": overview,
            "skipped": skipped,
            "rows": Table.of(about, labels=labels),
            "others": other_names(kept, getattr(screen, "_aliases", None), matching),
            "networks": [],
            "setNoun": set_noun,
            "bestBy": "score",
        },
        matching=matching,
    )


def _about(screen: Screen, listing: Listing, parts: list[SetPart], scores: np.ndarray) -> dict[str, Any]:
    ids = screen.scores.index.to_flat_index()[listing.kept]
    columns = {"id": ids.to_numpy()}
    if screen.settings.get("aliases") == "hgnc":
        names = current_names(ids)
        if (names["symbol"].to_numpy() != columns["id"]).mean() > 0.01:
            columns["symbol"] = names["symbol"].to_numpy()
        columns["name"] = names["name"].to_numpy()
    for turn, (name, score) in enumerate([("best", "score"), ("runner_up", "runner_up_score")][: len(parts)]):
        sets = listing.best_sets[:, turn]
        columns[name] = best_names(listing, parts, turn)
        columns[score] = np.where(sets >= 0, scores[listing.kept, sets], np.nan)
    return columns


def _n_compared(ranks: np.ndarray, auroc: float, n_rows: int) -> int:
    """The AUROC is one less the mean rank's share of the rows compared, which gives their number."""
    return round((ranks.mean() - 1) / (1 - auroc)) if len(ranks) and auroc < 1 else n_rows


def _verdict(screen: Screen, noun: str, set_noun: str) -> Verdict:
    n_good, tested = int(screen.validation["has_signal"].sum()), screen.validation["auroc"].dropna()
    figures = [(f"{len(screen.scores):,}", f"{noun}s"), (f"{len(screen):,}", f"{set_noun}s")]
    headline = "These scores were not tested"
    if len(tested):
        headline = f"For {n_good:,} of {counted(len(screen), set_noun)}, known {noun}s that were hidden are found again"
        figures.append((f"{tested.median():.3f}", "median AUROC, where 0.5 is chance"))
    return Verdict(headline, screen.verdict, 2 * n_good > len(screen), screen.cautions, screen.notes, figures)


def _set_verdict(figures: dict[Any, Any], unmatched: list[Any], noun: str) -> Verdict:
    sentences = [f"It was learnt from {counted(figures['n_positives'], f'known {noun}')}."]
    if is_tested := not np.isnan(figures["auroc"]):
        sentences.append(
            "When hidden, they reach an AUROC of {auroc:.3f} (95% interval {auroc_low:.3f} to "
            "{auroc_high:.3f}), and half come within the top {median_rank:,.0f}.".format_map(figures)
        )
        if "fame_auroc" in figures:
            sentences.append(
                f"Ranking by how much is known of each {noun} gives {figures['fame_auroc']:.3f}."
            )
    if not np.isnan(among := figures.get("auroc_among_known", np.nan)):
        sentences.append(f"Against other kinases' substrates, its motif reaches {among:.3f}.")
    cautions = [figures["caution"]] * bool(figures["caution"])
    if alike := figures.get("resembles"):
        cautions.append(f"Its scores cannot be told apart from those of {alike}.")
    notes = [f"Did not find {counted(len(unmatched), 'id')}: {first_few(unmatched, 10)}."] * bool(unmatched)
    headline, is_good = judged(is_tested, figures["has_signal"], figures.get("beats_fame", True), noun)
    return Verdict(headline, " ".join(sentences), is_good, cautions, notes)
