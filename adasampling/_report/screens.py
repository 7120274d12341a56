"""The page of a ``Screen``, such as a kinome."""

from typing import Any

import numpy as np

from adasampling._ids import current_names
from adasampling._messages import counted, first_few
from adasampling._ranking import Screen
from adasampling._ranking.validation import COLUMNS, FAME
from adasampling._report import methods
from adasampling._report.evidence import Networks, explain, explanation_cuts
from adasampling._report.listing import Listing
from adasampling._report.page import Page, Verdict
from adasampling._report.screen_study import ScreenStudy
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
from adasampling._report.tables import Table, numbers

MOST_SETS_EXPLAINED = 400


def screen_page(screen: Screen) -> Page:
    order, cuts = clearest(screen.validation)
    validation, ids = screen.validation.iloc[order], screen.scores.index.to_flat_index()
    is_kinome = "residues" in validation
    noun, set_noun = ("site", "kinase") if is_kinome else (noun_of(screen.settings), "set")
    scores = screen.scores.to_numpy()[:, order]

    study, names = ScreenStudy(screen), validation.index
    known = [study.known(name) for name in names]
    listing = Listing.of(scores, [rows for rows, _ in known])
    members = screen.positives.groupby("set", sort=False).indices
    held_out = screen.positives["held_out_rank"].to_numpy()

    parts, counts, networks = [], [], Networks(len(listing.kept), len(names))
    explainers = study.explainers(names[:MOST_SETS_EXPLAINED])
    for at, (name, figures) in enumerate(zip(names, validation.to_dict("records"), strict=True)):
        rows, ranks, (known_rows, is_scored) = listing.rows[at], held_out[members[name]], known[at]
        is_known, n_explained = np.isin(rows, known_rows, kind="table"), min(len(names), MOST_SETS_EXPLAINED)
        why, explained = explain(next(explainers, None), study.rows[rows], is_known, n_explained)
        counts.append((len(explained.places), len(rows)))
        hidden = np.full(len(rows), np.nan)
        hidden[is_known] = ranks[is_scored][np.searchsorted(known_rows, rows[is_known])]
        status = np.where(is_known, KNOWN, CANDIDATE).astype(object)
        columns = {"rank": listing.places[at] + 1, "score": scores[rows, at], "status": status}
        columns |= {"why": why, "held_out_rank": hidden}
        on_page = listing.on_page(known_rows)
        evidence: dict[str, Any] = {"explained": explained, "known": numbers(on_page)}
        evidence["networks"] = networks.add(study.design, study.rows[listing.kept], on_page)
        ranks, method = ranks[~np.isnan(ranks)], screen.settings["classifier"]
        parts.append(
            SetPart(
                name=str(name),
                verdict=_set_verdict(figures, screen.unmatched.get(name, []), noun),
                rows=listing.on_page(rows),
                n_ranked=int(np.count_nonzero(~np.isnan(scores[:, at]))),
                columns=Table.of(columns, {"rank", "score", "status", *["why"] * bool(why.any())}),
                validation=_validation(figures, method) if len(ranks) else Table([]),
                held_out={method: ranks} if len(ranks) else {},
                n_compared=study.n_compared(name),
                motif=screen.motif(name),
                evidence=evidence,
            )
        )

    kept, about = ids[listing.kept], _about(screen, study, listing, parts, scores)
    labels = {"id": noun.capitalize(), "best": f"Best {set_noun}", "set": set_noun.capitalize()}
    overview = sets_table(validation, parts, kept, set_noun)
    skipped = Table.of(
        {"set": [*map(str, screen.skipped)], "reason": [*screen.skipped.values()]}, None, labels
    )
    return Page(
        kind="sets",
        noun=noun,
        verdict=_verdict(screen, noun, set_noun),
        cuts=[
            *cuts,
            *listing.cuts(len(ids), noun, set_noun),
            *explanation_cuts(counts, noun, set_noun),
            *networks.cuts(),
        ],
        methods=methods.of_screen(screen, noun, set_noun),
        releases=screen.releases,
        settings=screen.settings,
        shown={"overview": overview, "set_noun": set_noun, "skipped": skipped},
        data={
            "sets": parts,
            "overview": overview,
            "skipped": skipped,
            "rows": Table.of(about, about.keys() - {"name"}, labels),
            "others": other_names(kept, screen._aliases, screen.matching),
            "networks": networks,
            "setNoun": set_noun,
            "bestBy": "score",
        },
        matching=screen.matching,
    )


def _about(
    screen: Screen, study: ScreenStudy, listing: Listing, parts: list[SetPart], scores: np.ndarray
) -> dict[str, Any]:
    ids = screen.scores.index.to_flat_index()[listing.kept]
    columns = {"id": ids.to_numpy()}
    if screen.settings.get("aliases") == "hgnc":
        names = current_names(ids)
        if (names["symbol"].to_numpy() != columns["id"]).mean() > 0.01:
            columns["symbol"] = names["symbol"].to_numpy()
        columns["name"] = names["name"].to_numpy()
    if (windows := study.windows()) is not None:
        columns["window"] = windows[listing.kept]
    for turn, (name, score) in enumerate([("best", "score"), ("runner_up", "runner_up_score")][: len(parts)]):
        sets = listing.best_sets[:, turn]
        columns[name] = best_names(listing, parts, turn)
        columns[score] = np.where(sets >= 0, scores[listing.kept, sets], np.nan)
    return columns


def _validation(figures: dict[Any, Any], method: str) -> Table:
    columns = {"method": [method, FAME]} | {name: [figures[name], np.nan] for name in COLUMNS}
    columns["auroc"][1] = figures.get("fame_auroc", np.nan)
    return Table.of({name: np.array(own[: 1 + ("fame_auroc" in figures)]) for name, own in columns.items()})


def _verdict(screen: Screen, noun: str, set_noun: str) -> Verdict:
    n_good, tested = int(screen.validation["has_signal"].sum()), screen.validation["auroc"].dropna()
    figures = [(f"{len(screen.scores):,}", f"{noun}s"), (f"{len(screen):,}", f"{set_noun}s")]
    headline = "These scores were not tested"
    if len(tested):
        among = counted(len(tested), f"tested {set_noun}" if len(tested) < len(screen) else set_noun)
        headline = f"For {n_good:,} of {among}, known {noun}s that were hidden are found again"
        figures.append((f"{tested.median():.3f}", "median AUROC, where 0.5 is chance"))
    return Verdict(headline, screen.verdict, 2 * n_good > len(tested), screen.cautions, screen.notes, figures)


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
