"""What ``prioritize`` returns."""

import pickle
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from adasampling._display import as_html
from adasampling._messages import counted
from adasampling._notes import texts_of
from adasampling._ranking.explanation import Explainer
from adasampling._ranking.forecast import Forecast
from adasampling._ranking.listing import matching_table, places_in_table, ranked_table
from adasampling._ranking.methods import Account, account_of
from adasampling._ranking.model import RankingModel
from adasampling._ranking.outcomes import Detail
from adasampling._ranking.run import Run
from adasampling._ranking.validation import FAME, FEWEST_TO_FORECAST, LEAST_STUDIED, PRIOR
from adasampling._runtime import one_call
from adasampling.errors import AdaSamplingError

_DEPTHS_SHOWN = 6


@dataclass(frozen=True, repr=False, eq=False)
class Ranking:
    """A ranked table, with the evidence for it. ``print`` shows a summary."""

    table: pd.DataFrame
    """Every row by id, best first. Scores order the rows, and are not probabilities."""
    validation: pd.DataFrame
    """How well held-out positives were found again: the method used, its controls, and with networks or
    annotations the least-studied third alone. Empty if not run."""
    unmatched: list[Any]
    """The positives that were not found, ambiguous ones included."""
    ambiguous: dict[Any, list[Any]]
    """For each positive that fits several ids, those ids."""
    matched: dict[Any, Any]
    """For each positive that was found under another spelling or an alias, the table's id."""
    held_out: pd.DataFrame
    """The held-out rank of each positive, one column a method."""
    importance: pd.Series
    """Each feature's share of what lifts the top candidates."""
    motif: pd.DataFrame | None
    """With ``sequences``, what each residue adds to the positives' mean motif score, by position."""
    left_out: dict[str, list[Any]]
    """The text, empty and constant columns that were not used."""
    notes: list[str]
    """What was filled in, left out, merged or not found, in words."""
    settings: dict[str, Any]
    """What was run, as plain text and numbers."""
    table_rows: np.ndarray
    """For each input row, its position in ``table``, or −1 if it is not among the ``candidates``."""
    sources: pd.DataFrame = field(default_factory=pd.DataFrame)
    """For each source of evidence: its held-out AUROC alone, the share of rows it covers, and its weight."""
    model: RankingModel = None  # type: ignore[assignment]
    """Scores new rows, and can be saved."""
    cautions: list[str] = field(default_factory=list)
    """Reasons to doubt the validation, such as a column that gives the positives away."""
    held_out_scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The score of each positive while it was held out, one column a method."""
    matching: pd.DataFrame = field(default_factory=pd.DataFrame)
    """For each id that was given: its ``role``, the row's ``id``, and ``how`` it was or was not matched."""
    _explainer: Explainer | None = None
    _account: Account = field(default_factory=Account)
    _recorded_forecast: Forecast | None = None

    @property
    def has_signal(self) -> bool:
        """Whether the held-out AUROC is clearly above 0.5, and above any pretrained model's prior."""
        is_clear = len(self.validation) and self.validation["auroc_low"].iloc[0] > 0.5
        return bool(is_clear and self.settings.get("beats_prior", True))

    @property
    def verdict(self) -> str:
        """In plain words, whether the ranking can be trusted."""
        sentences = [self._signal_verdict()]
        if self.has_signal:
            forecast = [self._forecast_verdict(), self._forecast.in_words()]
            leads = self._forecast.goes_by_least_studied
            sentences.append(self._fame_verdict())
            sentences = [*forecast, *sentences] if leads else [*sentences, *forecast]
        return " ".join(filter(None, [*sentences, *self.cautions]))

    @one_call
    def cut(self, recall: float = 0.8, *, sure: bool = False, least_studied: bool = True) -> int:
        """Return how many of the best candidates to take, to hold a share of the positives still to be found.

        Parameters
        ----------
        recall
            That share. The list holds it on average, so often a little less.
        sure
            Cut deeper, so that the list holds at least that share nine times in ten, if twenty or more
            positives are still to be found.
        least_studied
            With networks or annotations, go by the least-studied third of the known positives, which new ones
            resemble most. Otherwise go by all, which is right only if they were labelled at random.
        """
        return self._forecast.cut(recall, bool(sure), least_studied)

    @one_call
    def depths(self, n_hidden: float | None = None, *, least_studied: bool = True) -> pd.DataFrame:
        """Return what the best 50, 100, 500, … candidates hold of the positives still to be found.

        ``recall`` is their share, and ``enrichment`` how many times that of as many random candidates.

        Parameters
        ----------
        n_hidden
            How many positives you believe are among the candidates. It adds ``expected_hits``.
        least_studied
            As in ``cut``.
        """
        return self._forecast.depths(n_hidden, least_studied)

    @one_call
    def explain(self, id: Hashable) -> pd.DataFrame:
        """Return a row for each source: its ``share`` of what lifts this row, and the ``reason``.

        ``lift`` is what the row's log-odds lose when the source says nothing, and is negative where the
        source speaks against it. The reason names the known positives, terms or columns behind it.
        """
        if self._explainer is None:
            raise AdaSamplingError(
                "This copy of the ranking has lost its evidence. Explain rows of the original."
            )
        found = self._explainer.explain(self._explainer.row_of(id))
        parts = {"share": found.shares.iloc[0], "lift": found.lifts.iloc[0], "reason": found.reasons.iloc[0]}
        return pd.DataFrame(parts).rename_axis("source").sort_values("lift", ascending=False, kind="stable")

    def __getstate__(self) -> dict[str, Any]:
        """A pickle keeps the model and the explanations only if they are small, and can be pickled."""
        state = vars(self) | {"table": self.table, "table_rows": self.table_rows}
        table = self._explainer and self._explainer.columns.table
        if table and (table.is_sampled or table.projection is not None):
            state["_explainer"] = None
        for name in ("model", "_explainer"):
            try:
                pickle.dumps(state[name])
            except (pickle.PicklingError, AttributeError, TypeError):
                state[name] = None
        return state

    def _input_rows(self) -> np.ndarray:
        """Return the first row of the input behind each row of the table."""
        places, rows = np.unique(self.table_rows, return_index=True)
        return rows[places >= 0]

    def _columns(self) -> Iterator[tuple[str, pd.Series]]:
        """Yield the table's columns. If it was never read, each is let go in turn, to save memory."""
        table = vars(self)["table"]
        columns = dict((table() if callable(table) else table).items())
        for name in list(columns):
            yield name, columns.pop(name)

    @property
    def _forecast(self) -> Forecast:
        """One that was put together by hand goes by its ``held_out``."""
        ranks = self.held_out.to_numpy()[:, :1].ravel()
        return self._recorded_forecast or Forecast(ranks, self.settings["n_compared"])

    def _forecast_verdict(self) -> str:
        if self._forecast.least_studied is None:
            return ""
        if LEAST_STUDIED not in self.validation.index:
            return (
                f"A forecast for new positives needs {FEWEST_TO_FORECAST} known ones, and these figures are "
                "optimistic, since known ones are better studied."
            )
        third = self.validation.loc[LEAST_STUDIED]
        return (
            f"New positives should rank like the least-studied third of the known ones: {_auroc(third)}. "
            "That holds on average, and a single list may do better or worse."
        )

    def _fame_verdict(self) -> str:
        if FAME not in self.validation.index:
            return ""
        control = f"ranking by how much is known of each row (AUROC {self.validation.loc[FAME, 'auroc']:.3f})"
        if self.settings["beats_fame"]:
            return f"That beats {control}."
        return f"That does not clearly beat {control}, so the ranking may only reflect what is well studied."

    def _signal_verdict(self) -> str:
        if self._account.record:
            return self._account.record.text
        if self.validation.empty:
            return "Not validated: nothing here shows that this ranking is better than chance."
        used = self.validation.iloc[0]
        auroc = _auroc(used)
        if used.auroc_low > 0.5 and not self.has_signal:
            return (
                f"There is no evidence of signal: {auroc} does not clearly beat looking like any "
                f"{self._account.member} (AUROC {self.validation['auroc'].get(PRIOR, np.nan):.3f})."
            )
        if not self.has_signal:
            tested = counted(len(self.held_out), "held-out positive")
            return f"There is no evidence of signal: with {tested}, {auroc} is not clearly above chance."
        if self._forecast.goes_by_least_studied:
            return f"Held-out positives rank better than chance: over all of them, {auroc}."
        return f"Held-out positives rank better than chance: {auroc}."

    def summary(self) -> str:
        """Return the counts, the validation table and the verdict as text."""
        settings = self.settings
        rows, known = counted(settings["n_rows"], "row"), counted(settings["n_positives"], "known positive")
        known = self._account.known if self._account.record else known
        learner = f"{settings['classifier']} with {counted(settings['n_rounds'], 'adaptive round')}"
        if settings.get("pretrained_weights"):
            learner = "pretrained weights"
        lines = [
            f"Ranked {rows} from {known}, on {settings['inputs']}.",
            f"Used {learner}. Scores are not probabilities.",
        ]
        if not self.validation.empty:
            shown = self.validation.rename_axis(None)
            lines.append(
                shown.to_string(float_format="{:.3f}".format, formatters={"median_rank": "{:.0f}".format})
            )
        if len(self.sources) > 1:
            shown = self.sources[["auroc", "coverage", "weight"]].rename(columns={"auroc": "auroc_alone"})
            shown = shown.dropna(axis=1, how="all")
            lines.append(shown.rename_axis(None).to_string(float_format="{:.3f}".format, na_rep=""))
        if self.has_signal and len(depths := self._shown_depths()):
            cells = {f"share of {self._forecast.speaks_for} positives": depths["recall"].map("{:.0%}".format)}
            cells["times chance"] = depths["enrichment"].map("{:,.1f}".format)
            lines.append(pd.DataFrame(cells).rename_axis("in the best").T.to_string())
        return "\n".join([*lines, self.verdict])

    def _curves(self) -> dict[str, np.ndarray]:
        """Return the held-out ranks behind each row of the validation."""
        curves = {str(method): ranks.to_numpy() for method, ranks in self.held_out.items()}
        if LEAST_STUDIED in self.validation.index and self._forecast.goes_by_least_studied:
            curves[LEAST_STUDIED] = self.held_out.iloc[:, 0].to_numpy()[self._forecast.least_studied]
        return curves

    def _marked_cuts(self) -> dict[float, int]:
        """Return the cuts for a plot of those, if the listed candidates are the ones that were compared."""
        is_same_scale = self._forecast.n_candidates == self.settings["n_compared"]
        return self._forecast.cuts() if self.has_signal and is_same_scale else {}

    def _shown_depths(self) -> pd.DataFrame:
        return self._forecast.depths(None, self._forecast.goes_by_least_studied).head(_DEPTHS_SHOWN)

    def __repr__(self) -> str:
        return "\n".join([self.summary(), *self.notes])

    def _repr_html_(self) -> str:
        best = self.table[~self.table["known"]].head(10)
        columns = ["score", "rank", "why" if "why" in best else "top_features"]
        tables = {"The best candidates": best[columns], "Held-out positives": self.validation}
        tables["Where to cut the list"] = self._shown_depths() if self.has_signal else best[:0]
        tables["Sources"] = self.sources if len(self.sources) > 1 else self.sources[:0]
        return as_html([*self.summary().splitlines()[:2], self.verdict], tables, self.notes)


def _auroc(figures: Any) -> str:
    return f"AUROC {figures.auroc:.3f} (95% interval {figures.auroc_low:.3f} to {figures.auroc_high:.3f})"


def ranking_of(run: Run) -> Ranking:
    """Return the view of a run that reports one set in full."""
    ((name, outcome),) = run.outcomes.items()
    own, held_out, detail = run.sets[name], outcome.held_out, outcome.detail
    assert detail is not None
    settings = run.settings | {
        "n_rounds": detail.ensemble.n_rounds,
        "n_rounds_reason": run.learner.reason_for(detail.ensemble),
        "n_folds": len(own.tested_folds),
        "n_positives": len(own.rows),
        "n_compared": held_out.n_compared,
    }
    if own.validated and held_out.fame_ranks is not None:
        settings["beats_fame"] = held_out.beats_fame
    if own.validated and held_out.prior_ranks is not None:
        settings["beats_prior"] = held_out.beats_prior
    if run.learner.fixed:
        settings["pretrained_weights"] = run.columns.is_like_the_collection(own.rows)
    notes, tested = run.notes_of(name), run.rows.ids[own.rows[own.tested]]
    scores = dict(zip(held_out.learners, held_out.scores, strict=True)) if own.validated else {}
    about = run.rows.uses_hgnc if run.recipe.row_columns is None else run.recipe.row_columns
    return Ranking(
        table=partial(ranked_table, run.rows.ids, own, detail, held_out.ranks[0], about),
        validation=held_out.table(),
        unmatched=own.matches.unmatched,
        ambiguous=own.matches.ambiguous,
        matched={given: found for given, found in own.matches.found.items() if given != found},
        held_out=pd.DataFrame(held_out.by_method, tested),
        importance=detail.importance,
        motif=detail.explainer.columns.motif(own.rows),
        left_out=run.columns.table.survey.left_out,
        notes=run.listed_notes(notes),
        settings=settings | dict(run.recipe.settings),
        table_rows=partial(places_in_table, own, detail.scores, run.rows.merged_into),  # type: ignore[arg-type]
        sources=detail.sources,
        model=_model(run, detail),
        cautions=texts_of([*notes, *run.recipe.notes], "caution"),
        held_out_scores=pd.DataFrame(scores, tested),
        matching=matching_table(run),
        _explainer=detail.explainer,
        _account=account_of(run),
        _recorded_forecast=detail.forecast,
    )


def _model(run: Run, detail: Detail) -> RankingModel:
    options, learnt = run.options, detail.explainer.learnt
    by_id = any(each.rule is None for each in learnt) or bool(run.columns.own_sets)
    known = counted(len(detail.explainer.positives), "positive")
    return RankingModel(
        preparation=run.columns.table.preparation,
        members=detail.ensemble.members,
        axis=options["axis"],
        layer=options["layer"],
        use_rep=options["use_rep"],
        sees_columns=bool(run.columns.n_direct),
        evidence=[each if each.rule is None else replace(each, values=each.values[:, :0]) for each in learnt],
        shifts=detail.explainer.own_shifts,
        ids=run.rows.ids if by_id else None,
        aliases=options["aliases"] if by_id else None,
        sequences=options["sequences"] if isinstance(options["sequences"], str) else None,
        description=f"{run.learner.name}, trained on {known} with {run.inputs}.",
    )


class _OnDemand:
    """A field that may be given as a function, which is called when it is first read.

    A ranking's table takes several times the memory of its scores, and many are never looked at.
    """

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, ranking: Ranking | None, _: type) -> Any:
        if ranking is None:
            return self
        if callable(value := vars(ranking)[self._name]):
            value = vars(ranking)[self._name] = value()
        return value

    def __set__(self, ranking: Ranking, value: object) -> None:
        vars(ranking)[self._name] = value


for _name in ("table", "table_rows"):
    setattr(Ranking, _name, _OnDemand(_name))
