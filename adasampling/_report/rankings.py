"""The page of one ``Ranking``, or of several."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from adasampling._messages import counted
from adasampling._ranking import Ranking
from adasampling._report import methods
from adasampling._report.evidence import Networks, explain, explanation_cuts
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
from adasampling._report.tables import Table, numbers

_OF_THE_ROW = ["symbol", "name", "position", "diseases"]
_IN_OTHER_FORM = ["known", "negative", "disease_gene", "top_features", "why"]
_SHOWN = {"id", "symbol", "rank", "score", "status", "why", "overall_rank", "best"}
_N_FEATURES = 8
_N_IN_SUMMARY = 25


def rankings_page(named: Mapping[Any, Ranking]) -> Page:
    validation = pd.DataFrame(map(_validation_row, named.values()))
    order, cuts = clearest(validation)
    pairs = list(named.items())
    names, rankings = [pairs[at][0] for at in order], [pairs[at][1] for at in order]
    first, noun = rankings[0], noun_of(rankings[0].settings)

    ids, table_rows, known = _all_rows(rankings)
    merit = np.full((len(ids), len(rankings)), np.nan, dtype=np.float32, order="F")
    for at, rows in enumerate(table_rows):
        merit[rows, at] = -np.arange(len(rows))
    listing = Listing.of(merit, known)
    cuts += listing.cuts(len(ids), noun)

    kept, parts, counts = ids[listing.kept], [], []
    networks = Networks(len(kept), len(rankings))
    for at, (name, ranking) in enumerate(zip(names, rankings, strict=True)):
        places, known_rows, explainer = listing.places[at], listing.on_page(known[at]), ranking._explainer
        table = ranking.table.iloc[places]
        why, explained = explain(
            explainer, _data_rows(ranking)[places], table["known"].to_numpy(), len(rankings)
        )
        counts.append((len(explained.places), len(places)))
        evidence: dict[str, Any] = {"explained": explained, "known": numbers(known_rows)}
        # A link between ids that repeat could belong to any of their rows.
        if explainer is not None and explainer.ids.is_unique:
            rows = explainer.ids.to_flat_index().get_indexer(kept)
            evidence["networks"] = networks.add(explainer.design, rows, known_rows)
        columns = _columns(table, why, with_range=len(rankings) == 1)
        parts.append(_part(name, ranking, listing.on_page(listing.rows[at]), columns, evidence))
    cuts += explanation_cuts(counts, noun)

    about = _about(ids, rankings, table_rows).iloc[listing.kept]
    labels, matching = {"id": noun.capitalize()}, _matching(names, rankings)
    aliases = first._explainer.aliases if first._explainer else None
    data = {"sets": parts, "others": other_names(kept, aliases, matching), "networks": networks}
    shown: dict[str, Any]
    if len(parts) == 1:
        verdict = parts[0].verdict
        shown = {"part": parts[0], "top": _top(about, parts[0], labels)}
    else:
        best = listing.best_sets[:, 0]
        about = about.assign(best=best_names(listing, parts, 0), rank=1 - merit[listing.kept, best])
        validation = validation.iloc[order]
        verdict = _verdict_of_all(validation, rankings, noun)
        data["overview"] = sets_table(validation, parts, kept, "set")
        shown = {"overview": data["overview"], "set_noun": "set", "skipped": Table([])}
        data |= {"setNoun": "set", "bestBy": "rank", "skipped": shown["skipped"]}
    data["rows"] = Table.of(about, _SHOWN, labels)
    releases = {
        name: text for each in rankings for name, text in each.sources.get("release", {}).items() if text
    }
    return Page(
        kind="ranking" if len(parts) == 1 else "sets",
        noun=noun,
        verdict=verdict,
        cuts=cuts + networks.cuts(),
        methods=methods.of_rankings(rankings, noun, releases),
        releases=releases,
        settings={
            name: value
            for name, value in first.settings.items()
            if all(ranking.settings.get(name) == value for ranking in rankings)
        },
        shown=shown,
        data=data,
        matching=matching,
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
        unlisted = []
        if explainer := ranking._explainer:
            positives = explainer.ids.to_flat_index()[explainer.positives]
            unlisted = [
                positions.setdefault((id, 0), len(positions)) for id in positives[~positives.isin(ids)]
            ]
        known.append(np.r_[table_rows[-1][ranking.table["known"].to_numpy()], unlisted].astype(np.intp))
    return pd.Index([id for id, _ in positions], dtype=object, tupleize_cols=False), table_rows, known


def _data_rows(ranking: Ranking) -> np.ndarray:
    """Return the row of the data behind each row of the table."""
    if ranking._explainer is not None and ranking._explainer.ids.is_unique:
        return ranking._explainer.ids.get_indexer(ranking.table.index)
    return np.argsort(ranking.table_rows, kind="stable")[np.count_nonzero(ranking.table_rows < 0) :]


def _about(ids: pd.Index, rankings: list[Ranking], table_rows: list[np.ndarray]) -> pd.DataFrame:
    """Return the columns that describe a row, whatever the set."""
    columns = {"id": ids.to_numpy()}
    for name in _OF_THE_ROW:
        for ranking, rows in zip(rankings, table_rows, strict=True):
            if name in ranking.table:
                columns.setdefault(name, np.full(len(ids), None))[rows] = ranking.table[name].to_numpy()
    return pd.DataFrame(columns)


def _columns(table: pd.DataFrame, why: np.ndarray, with_range: bool) -> Table:
    status = np.full(len(table), CANDIDATE, dtype=object)
    if "disease_gene" in table:
        status[:] = np.where(table["disease_gene"], "has a disease", "first-time")
    if "negative" in table:
        status[table["negative"].to_numpy()] = f"{KNOWN} negative"
    status[table["known"].to_numpy()] = KNOWN
    own = table["why" if "why" in table else "top_features"].to_numpy(object)
    why = np.where(own == "", why, own)
    left_out = ["rank", "score", *_OF_THE_ROW, *_IN_OTHER_FORM, *["rank_low", "rank_high"] * (not with_range)]
    columns = {"rank": table["rank"], "score": table["score"], "status": status, "why": why}
    return Table.of(columns | dict(table.drop(columns=left_out, errors="ignore").items()), _SHOWN)


def _part(name: Any, ranking: Ranking, rows: np.ndarray, columns: Table, evidence: dict[str, Any]) -> SetPart:
    sources = ranking.sources.rename(columns={"auroc": "auroc_alone"}).drop(
        columns="release", errors="ignore"
    )
    features = ranking.importance[~ranking.importance.index.isin(sources.index)].head(_N_FEATURES)
    tables = [Table.of(sources.dropna(axis=1, how="all").reset_index())] * (len(sources) > 1)
    if len(features):
        tables.append(Table.of({"feature": features.index.to_numpy(), "weight": features}))
    return SetPart(
        name="" if name is None else str(name),
        verdict=_verdict(ranking),
        rows=rows,
        n_ranked=len(ranking.table),
        columns=columns,
        validation=Table.of(ranking.validation.rename_axis("method").reset_index()),
        held_out={str(method): ranks.to_numpy() for method, ranks in ranking.held_out.items()},
        n_compared=ranking.settings["n_compared"],
        motif=ranking.motif,
        sources=tables,
        evidence=evidence,
    )


def _verdict(ranking: Ranking) -> Verdict:
    noun, settings = noun_of(ranking.settings), ranking.settings
    figures = [(f"{len(ranking.table):,}", f"{noun}s listed"), (f"{settings['n_positives']:,}", "known")]
    if is_tested := not ranking.validation.empty:
        used = ranking.validation.iloc[0]
        figures.append((f"{used['auroc']:.3f}", "AUROC, where 0.5 is chance"))
        if settings["n_compared"] > 1000:
            figures.append((f"{used['recall_at_100']:.0%}", "of hidden ones in the top 100"))
    headline, is_good = judged(is_tested, ranking.has_signal, settings.get("beats_fame", True), noun)
    return Verdict(headline, ranking.verdict, is_good, ranking.cautions, ranking.notes, figures)


def _validation_row(ranking: Ranking) -> dict[str, Any]:
    row = {"n_positives": ranking.settings["n_positives"], "has_signal": ranking.has_signal}
    row |= ranking.validation.reset_index(drop=True).reindex([0]).iloc[0].to_dict()
    if "beats_fame" in ranking.settings:
        row["beats_fame"] = ranking.settings["beats_fame"]
    return row | {"caution": " ".join(ranking.cautions)}


def _verdict_of_all(validation: pd.DataFrame, rankings: list[Ranking], noun: str) -> Verdict:
    n_good, tested = int(validation["has_signal"].sum()), validation["auroc"].dropna()
    figures = [(f"{len(validation):,}", "sets"), (f"{n_good:,}", "better than chance")]
    if tested.empty:
        headline, text = "These rankings were not tested", rankings[0].verdict
    else:
        headline = f"{n_good:,} of {len(validation):,} rankings find known {noun}s that were hidden"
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


def _top(about: pd.DataFrame, part: SetPart, labels: dict[str, str]) -> Table:
    """Return the best candidates, for the page without scripts."""
    columns = {column.key: column.values for column in part.columns.shown}
    table = pd.DataFrame({"id": about["id"].to_numpy()[part.rows], **columns})
    return Table.of(table[~table["status"].str.startswith(KNOWN)].head(_N_IN_SUMMARY), labels=labels)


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
