"""The page of a ``Screen``, such as a kinome."""

from typing import Any

import numpy as np
import pandas as pd

from adasampling._ids import current_names
from adasampling._inputs import row_values
from adasampling._messages import counted, first_few
from adasampling._notes import texts_of
from adasampling._ranking import Screen
from adasampling._ranking.forecast import Forecast
from adasampling._ranking.methods import account_of
from adasampling._ranking.run import Run
from adasampling._ranking.validation import LEAST_STUDIED
from adasampling._report import methods
from adasampling._report.page import Page, Verdict
from adasampling._report.sets import SetsPage, Trust, clearest, judged
from adasampling._report.tables import Table

MOST_SETS_EXPLAINED = 400
_NO_BEST = "too little is known of it to name one"


def screen_page(screen: Screen) -> Page:
    run, (order, cuts) = screen._run, clearest(screen.validation)
    account, validation = account_of(run), screen.validation.iloc[order]
    names, scores = validation.index, screen.scores.to_numpy()[:, order]
    data_rows = np.flatnonzero(run.roles.mask(run.roles.candidates))
    known = [np.flatnonzero(run.roles.mask(run.sets[name].rows)[data_rows]) for name in names]
    ids, explained = screen.scores.index.to_flat_index(), list(names[:MOST_SETS_EXPLAINED])
    page, explainers = SetsPage(ids, scores, known, account, len(explained)), run.explainers(explained)
    for at, (name, figures) in enumerate(zip(names, validation.to_dict("records"), strict=True)):
        rows, own, held_out = page.listing.rows[at], run.sets[name], run.outcomes[name].held_out
        hidden = np.full(run.roles.n_rows, np.nan)
        hidden[own.rows[own.tested]] = held_out.ranks[0]
        lines = {"rank": page.listing.places[at] + 1, "score": scores[rows, at]}
        lines |= {"known": np.isin(rows, known[at], kind="table"), "held_out_rank": hidden[data_rows[rows]]}
        curves, forecast = {run.learner.name: held_out.ranks[0]}, None
        if figures["has_signal"] and run.roles.background is run.roles.candidates is None:
            forecast = Forecast(held_out.ranks[0], held_out.n_compared, held_out.least_studied)
        if (third := held_out.least_studied) is not None and len(third):
            curves[LEAST_STUDIED] = held_out.ranks[0, third]
        trust = Trust(
            name=str(name),
            verdict=_set_verdict(run, name, figures, account.noun, forecast),
            validation=Table.of(held_out.table().reset_index()) if own.validated else Table([]),
            held_out=curves if own.validated else {},
            n_compared=held_out.n_compared,
            motif=run.motif(name),
            cuts=forecast.cuts() if forecast else {},
        )
        linked = run.columns, data_rows[page.listing.kept]
        page.add(trust, lines, next(explainers, None), data_rows[rows], linked)
    return page.page(
        page.of_many(validation, _best_sets(run, page, validation), screen.skipped),
        _about(run, page, data_rows[page.listing.kept]),
        ["name"],
        run.rows.ids,
        run.options["aliases"],
        cuts,
        verdict=_verdict(screen, account.noun, account.set_noun),
        methods=methods.of_screen(screen, account),
        releases=screen.releases,
        settings=screen.settings,
        matching=screen.matching,
    )


def _about(run: Run, page: SetsPage, data_rows: np.ndarray) -> dict[str, Any]:
    columns = {}
    if run.rows.uses_hgnc:
        names = current_names(page.ids)
        if (names["symbol"].to_numpy() != page.ids.to_numpy()).mean() > 0.01:
            columns["symbol"] = names["symbol"].to_numpy()
        columns["name"] = names["name"].to_numpy()
    if (sequences := run.options["sequences"]) is not None and run.rows.merged_into is None:
        columns["window"] = row_values(run.rows.given, sequences, "sequences").to_numpy()[data_rows]
    return columns


def _best_sets(run: Run, page: SetsPage, validation: pd.DataFrame) -> dict[str, np.ndarray]:
    columns = page.best_sets(validation, 2)
    if run.recipe.without_best is not None:
        blank = run.recipe.without_best[page.listing.kept]
        for key, values in columns.items():
            nothing = np.nan if key.endswith("score") else _NO_BEST if key == "why" else ""
            columns[key] = np.where(blank, nothing, values)
    return columns


def _verdict(screen: Screen, noun: str, set_noun: str) -> Verdict:
    n_good, tested = int(screen.validation["has_signal"].sum()), screen.validation["auroc"].dropna()
    figures = [(f"{len(screen.scores):,}", f"{noun}s"), (f"{len(screen):,}", f"{set_noun}s")]
    headline = "These scores were not tested"
    if len(tested):
        among = counted(len(tested), f"tested {set_noun}" if len(tested) < len(screen) else set_noun)
        headline = f"For {n_good:,} of {among}, known {noun}s that were held out are found again"
        figures.append((f"{tested.median():.3f}", "median AUROC, where 0.5 is chance"))
    return Verdict(headline, screen.verdict, 2 * n_good > len(tested), screen.cautions, screen.notes, figures)


def _set_verdict(
    run: Run, name: Any, figures: dict[Any, Any], noun: str, forecast: Forecast | None
) -> Verdict:
    unmatched, added = run.sets[name].matches.unmatched, run.recipe.set_notes.get(name, ())
    sentences = [f"It was learnt from {counted(figures['n_positives'], f'known {noun}')}."]
    if not np.isnan(third := figures.get("least_studied_auroc", np.nan)):
        sentences.append(
            f"On average, new ones rank like the least-studied third, with an AUROC of {third:.3f}."
        )
    sentences += [forecast.in_words()] if forecast else []
    if is_tested := not np.isnan(figures["auroc"]):
        sentences.append(
            "When held out, the known ones reach an AUROC of {auroc:.3f} (95% interval {auroc_low:.3f} to "
            "{auroc_high:.3f}), and half come within the top {median_rank:,.0f}.".format_map(figures)
        )
        if "fame_auroc" in figures:
            sentences.append(
                f"Ranking by how much is known of each {noun} gives {figures['fame_auroc']:.3f}."
            )
    sentences += texts_of(added, "remark")
    cautions = [*filter(None, [figures["caution"]]), *texts_of(added, "caution")]
    notes = [f"Did not find {counted(len(unmatched), 'id')}: {first_few(unmatched, 10)}."] * bool(unmatched)
    headline, is_good = judged(is_tested, figures["has_signal"], figures.get("beats_fame", True), noun)
    return Verdict(headline, " ".join(sentences), is_good, cautions, notes)
