"""The page of one ``Ranking``, or of several."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from adasampling._io.vocabulary import MISSING_TEXT
from adasampling._messages import counted
from adasampling._ranking import Ranking
from adasampling._ranking.validation import LEAST_STUDIED
from adasampling._report import methods
from adasampling._report.glossary import GLOSSARY
from adasampling._report.page import Page, Verdict
from adasampling._report.sets import SetsPage, Trust, clearest, judged
from adasampling._report.tables import Table

_OF_THE_ROW = ["symbol", "name", "position", "diseases", "disease_names"]
_N_FEATURES = 8
_NUMERAL = r"[-+]?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]\d+)?"
_SPREAD = ["rank_low", "rank_high"]
_OURS = {*GLOSSARY, "known", "negative", "disease_gene", "top_features"}


def rankings_page(named: Mapping[Any, Ranking]) -> Page:
    validation = pd.DataFrame(map(_validation_row, named.values()))
    order, cuts = clearest(validation)
    pairs = list(named.items())
    names, rankings = [pairs[at][0] for at in order], [pairs[at][1] for at in order]
    first, is_single = rankings[0], len(rankings) == 1

    ids, table_rows, known = _all_rows(rankings)
    merit = np.full((len(ids), len(rankings)), np.nan, dtype=np.float32, order="F")
    for at, rows in enumerate(table_rows):
        merit[rows, at] = -np.arange(len(rows))
    page = SetsPage(ids, merit, known, first._account, len(rankings))
    about = _about(ids, rankings, table_rows)
    left_out = [*about, "top_features", *_SPREAD * (not is_single)]
    about = {name: values[page.listing.kept] for name, values in about.items()}
    for name, ranking, places in zip(names, rankings, page.listing.places, strict=True):
        table, explainer, linked = ranking.table.iloc[places], ranking._explainer, None
        lines = {str(key): values.to_numpy() for key, values in table.items() if str(key) not in left_out}
        lines["why"] = table["why" if "why" in table else "top_features"].to_numpy(object)
        # A link between ids that repeat could belong to any of their rows.
        if explainer is not None and explainer.ids.is_unique:
            linked = explainer.columns, explainer.ids.to_flat_index().get_indexer(page.ids)
        page.add(trust := _trust(name, ranking), lines, explainer, _data_rows(ranking)[places], linked)

    if is_single:
        shown, verdict = page.of_one(trust) | {"terms": _terms(first)}, trust.verdict
    else:
        best = page.best_sets(validation.iloc[order], 1)
        best = {"best": best.pop("best"), "rank": 1 - best.pop("score")} | best
        shown = page.of_many(validation.iloc[order], best, {})
        verdict = _verdict_of_all(validation.iloc[order], rankings)
    releases = {
        name: text for each in rankings for name, text in each.sources.get("release", {}).items() if text
    }
    return page.page(
        shown,
        about,
        _OF_THE_ROW[1:],
        ids.append(first._explainer.ids.to_flat_index()) if first._explainer else ids,
        first._explainer.aliases if first._explainer else None,
        cuts,
        verdict=verdict,
        methods=methods.of_rankings(names, rankings),
        releases=releases,
        settings={
            name: value
            for name, value in first.settings.items()
            if all(ranking.settings.get(name) == value for ranking in rankings)
        },
        matching=_matching(names, rankings),
    )


def _all_rows(rankings: list[Ranking]) -> tuple[pd.Index, list[np.ndarray], list[np.ndarray]]:
    """Return the ids of all tables, and among them each table's rows and each ranking's positives.

    Positives that a list of candidates leaves out are added, since explanations point to them.
    """
    positions: dict[Any, int] = {}
    table_rows, known = [], []
    for ranking in rankings:
        ids = ranking.table.index.to_flat_index()
        # A repeated id is told apart by how often it has come before.
        repeats = np.zeros(len(ids), int)
        if not ids.is_unique:
            repeats = pd.Series(repeats).groupby(pd.factorize(ids)[0]).cumcount().to_numpy()
        keys = zip(ids.tolist(), repeats.tolist(), strict=True)
        table_rows.append(
            np.array([positions.setdefault(key, len(positions)) for key in keys], dtype=np.intp)
        )
        listed, unlisted = ranking.table["known"].to_numpy(), []
        if explainer := ranking._explainer:
            positives = explainer.ids.to_flat_index()[explainer.positives]
            # A patient's positives stay candidates, but the networks still mark them.
            listed = ids.isin(positives) if ranking._account.record else listed
            unlisted = [
                positions.setdefault((id, 0), len(positions)) for id in positives[~positives.isin(ids)]
            ]
        known.append(np.r_[table_rows[-1][listed], unlisted].astype(np.intp))
    return pd.Index([id for id, _ in positions], dtype=object, tupleize_cols=False), table_rows, known


def _data_rows(ranking: Ranking) -> np.ndarray:
    """Return the row of the data behind each row of the table."""
    if ranking._explainer is not None and ranking._explainer.ids.is_unique:
        return ranking._explainer.ids.get_indexer(ranking.table.index)
    return ranking._input_rows()


def with_columns(ranking: Ranking, columns: Sequence[pd.Series]) -> Ranking:
    """Add a user's columns, with a value for each row of the data, under names that mean nothing else."""
    table = ranking.table.copy(deep=False)
    for column in columns:
        name = f"{column.name} (kept)" if column.name in _OURS else column.name
        table[name] = _as_numbers(column).to_numpy()[ranking._input_rows()]
    return replace(ranking, table=table)


def _as_numbers(column: pd.Series) -> pd.Series:
    """The commands keep a column as it was written. Figures must sort as figures, but 007 stays an id."""
    cells = column.dropna().astype(str)
    cells = cells[~cells.isin(MISSING_TEXT)]
    if cells.empty or not cells.str.fullmatch(_NUMERAL).all():
        return column
    return column.astype(str).map({cell: float(cell) for cell in cells.unique()})


def _about(ids: pd.Index, rankings: list[Ranking], table_rows: list[np.ndarray]) -> dict[str, np.ndarray]:
    """Return the columns that describe a row whatever the set: ours, and users' on which the sets agree."""
    columns: dict[str, np.ndarray] = {}
    disputed = set()
    for ranking, rows in zip(rankings, table_rows, strict=True):
        for key, given in ranking.table.items():
            if key in _OF_THE_ROW or key not in _OURS:
                values, filled = (
                    columns.setdefault(str(key), np.full(len(ids), None)),
                    given.notna().to_numpy(),
                )
                own, before = given.to_numpy(object)[filled], values[rows[filled]]
                if (pd.notna(before) & (before != own)).any() and key not in _OF_THE_ROW:
                    disputed.add(str(key))
                values[rows[filled]] = own
    return {key: values for key, values in columns.items() if key not in disputed}


def _terms(ranking: Ranking) -> dict[str, str]:
    """Of a patient."""
    headings = {"terms": "Observed", "excluded": "Excluded"} if ranking._account.record else {}
    return {heading: ranking.settings[key] for key, heading in headings.items() if key in ranking.settings}


def _trust(name: Any, ranking: Ranking) -> Trust:
    sources = ranking.sources.rename(columns={"auroc": "auroc_alone"}).drop(
        columns="release", errors="ignore"
    )
    features = ranking.importance[~ranking.importance.index.isin(sources.index)].head(_N_FEATURES)
    tables = [Table.of(sources.dropna(axis=1, how="all").reset_index())] * (len(sources) > 1)
    if len(features):
        tables.append(Table.of({"feature": features.index.to_numpy(), "weight": features}))
    return Trust(
        name="" if name is None else str(name),
        verdict=_verdict(ranking),
        validation=Table.of(ranking.validation.rename_axis("method").reset_index()),
        held_out=ranking._curves(),
        n_compared=ranking.settings["n_compared"],
        motif=ranking.motif,
        sources=tables,
        depths=_depths(ranking) if ranking.has_signal else None,
        cuts=ranking._marked_cuts(),
        has_record=bool(ranking._account.record),
    )


def _depths(ranking: Ranking) -> Table:
    labels = {"recall": f"Hold of the {ranking._forecast.speaks_for} ones"}
    return Table.of(ranking._shown_depths().reset_index(), None, labels)


def _verdict(ranking: Ranking) -> Verdict:
    noun, settings = ranking._account.noun, ranking.settings
    figures = [(f"{len(ranking.table):,}", f"{noun}s listed"), (f"{settings['n_positives']:,}", "known")]
    if record := ranking._account.record:
        headline, figures[1:] = "Leads for research, not a diagnosis", record.figures
        return Verdict(headline, ranking.verdict, False, ranking.cautions, ranking.notes, figures)
    if is_tested := not ranking.validation.empty:
        aurocs, cuts = ranking.validation["auroc"], ranking._forecast.cuts() if ranking.has_signal else {}
        if ranking.has_signal and LEAST_STUDIED in aurocs:
            figures.append((f"{aurocs[LEAST_STUDIED]:.3f}", "AUROC to expect for new ones"))
        else:
            figures.append((f"{aurocs.iloc[0]:.3f}", "AUROC, where 0.5 is chance"))
        if cuts:
            whose = ranking._forecast.speaks_for
            figures.append((f"{cuts[0.5]:,}", f"candidates hold half of the {whose} ones"))
    headline, is_good = judged(is_tested, ranking.has_signal, settings.get("beats_fame", True), noun)
    return Verdict(headline, ranking.verdict, is_good, ranking.cautions, ranking.notes, figures)


def _validation_row(ranking: Ranking) -> dict[str, Any]:
    row = {"n_positives": ranking.settings["n_positives"], "has_signal": ranking.has_signal}
    row |= ranking.validation.reset_index(drop=True).reindex([0]).iloc[0].to_dict()
    if "beats_fame" in ranking.settings:
        row["beats_fame"] = ranking.settings["beats_fame"]
    if LEAST_STUDIED in ranking.validation.index:
        row["least_studied_auroc"] = ranking.validation.loc[LEAST_STUDIED, "auroc"]
    return row | {"caution": " ".join(ranking.cautions)}


def _verdict_of_all(validation: pd.DataFrame, rankings: list[Ranking]) -> Verdict:
    noun = rankings[0]._account.noun
    n_good, tested = int(validation["has_signal"].sum()), validation["auroc"].dropna()
    figures = [(f"{len(validation):,}", "sets"), (f"{n_good:,}", "better than chance")]
    if tested.empty:
        headline, text = "These rankings were not tested", rankings[0].verdict
    else:
        headline = f"{n_good:,} of {len(validation):,} rankings find known {noun}s that were held out"
        text = (
            f"The median AUROC of {counted(len(tested), 'validated set')} is {tested.median():.3f}. Up to "
            "one set in forty may pass by luck. Each set was learnt on its own, so compare "
            "ranks, not scores."
        )
        figures.append((f"{tested.median():.3f}", "median AUROC"))
    cautions = [text for text in rankings[0].cautions if all(text in each.cautions for each in rankings)]
    notes = [text for text in rankings[0].notes if all(text in each.notes for each in rankings)]
    if n_marked := sum(len(each.cautions) > len(cautions) for each in rankings):
        cautions.append(f"There are cautions of their own for {counted(n_marked, 'set')}: see the table.")
    return Verdict(headline, text, 2 * n_good > len(validation), cautions, notes, figures)


def _matching(names: list[Any], rankings: list[Ranking]) -> pd.DataFrame:
    frames = []
    for name, ranking in zip(names, rankings, strict=True):
        if len(frame := ranking.matching):
            if ranking.ambiguous:
                choices = [" or ".join(map(str, ranking.ambiguous.get(id, ()))) for id in frame["given"]]
                frame = frame.assign(could_be=choices)
            if len(names) > 1:
                frame = frame.assign(role=frame["role"].replace("positives", f"positives of {name}"))
            frames.append(frame)
    return pd.concat(frames, ignore_index=True).drop_duplicates() if frames else pd.DataFrame()
