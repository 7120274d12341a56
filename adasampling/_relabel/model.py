"""``LabelModel``."""

import textwrap
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from adasampling._display import as_html
from adasampling._features import Preparation
from adasampling._inputs import LabelledMatrix, is_anndata, row_values
from adasampling._messages import counted, first_few, warn
from adasampling._model import Model, member_records, members_from
from adasampling._relabel.batches import Shift, read_batches
from adasampling._relabel.decision import NO_SIGNAL, blank_note, suggestions
from adasampling._relabel.giveaway import GIVES_AWAY
from adasampling._relabel.judge import Judge
from adasampling._relabel.labels import NO_LABEL, Classes
from adasampling._relabel.options import Doubt
from adasampling._relabel.posterior import Pooling
from adasampling._relabel.query import Assessment, Query, filled_note
from adasampling._relabel.reading import raw_matrix
from adasampling._relabel.space import Space
from adasampling._runtime import one_call
from adasampling._types import Data, PerRow, Record

_MOST_CLASSES_SHOWN = 30


@dataclass(frozen=True)
class Labeller:
    """What a model needs for a query, besides the preparation and the members."""

    classes: Classes
    judge: Judge
    doubt: Doubt
    use_raw: bool
    is_counts: bool


@dataclass(frozen=True, repr=False, eq=False)
class LabelModel(Model):
    """Checked labels, and the means to label other rows. ``fit_labels`` and ``load_model`` make one.

    Attributes
    ----------
    table
        What ``relabel`` returns.
    probabilities
        Rows × classes: the probability of each class, given both the features and the label.
    confusion
        Classes × labels: the estimated share of each class that was given each label.
    embedding
        Two columns of the AnnData's UMAP, t-SNE or principal components, or None.
    colours
        The colour that each label had in scanpy's plots of the AnnData, if it had any.
    notes
        The warnings that fitting gave.
    """

    table: pd.DataFrame
    probabilities: pd.DataFrame
    confusion: pd.DataFrame
    embedding: pd.DataFrame | None
    notes: list[str]
    colours: dict[str, str]
    codes: np.ndarray
    labeller: Labeller

    @property
    def classes(self) -> pd.Index:
        """The classes, in the order of the columns of ``probabilities``."""
        return self.labeller.classes.index

    @property
    def settings(self) -> dict[str, str | int | float]:
        """The options that shaped the result, and the ``noise_rate``."""
        return {str(name): value for name, value in self.table.attrs.items()}

    @property
    def has_signal(self) -> bool:
        """Whether the classes could be told apart. If not, no label was changed."""
        return not np.isnan(self.table.attrs["noise_rate"])

    @property
    def verdict(self) -> str:
        """The outcome, in a few plain sentences."""
        if not self.has_signal:
            return f"{NO_SIGNAL}, so no label was changed."
        table, labelled = self.table, self.codes >= 0
        flagged, rate = table[table["flagged"]], table.attrs["noise_rate"]
        source = "as you set it" if "given_noise_rate" in table.attrs else "by estimate"
        sentences = [
            f"Flagged {len(flagged):,} of {counted(int(labelled.sum()), 'labelled row')}.",
            f"The share of wrong labels is {rate:.1%}, {source}.",
        ]
        if len(flagged) < rate * labelled.sum() / 2 - 1:
            sentences.append(
                "The features single out fewer than that: sort by label_quality to see the next."
            )
        if len(changes := flagged[["label", "suggested"]].dropna().astype(str).value_counts()):
            (old, new), count = next(iter(changes.items()))
            sentences.append(f"The commonest change is from {old!r} to {new!r} ({counted(count, 'row')}).")
        if n_named := int(table["suggested"][~labelled].notna().sum()):
            sentences.append(
                f"Suggested a class for {n_named:,} of {counted(int((~labelled).sum()), 'unlabelled row')}."
            )
        if n_novel := int((table["novelty"] > 0.5).sum()):
            sentences.append(f"Unlike every class: {counted(n_novel, 'row')}.")
        return " ".join(sentences + [note for note in self.notes if GIVES_AWAY in note])

    def summary(self, by: PerRow | None = None) -> pd.DataFrame:
        """Sum up the result for each given label, or for each cluster, batch or other group.

        Parameters
        ----------
        by
            One value a row, such as ``adata.obs["leiden"]``, or a column of ``table``.

        Returns
        -------
        A row for each group: ``n_rows``, ``n_flagged``, ``share_flagged``, the mean ``label_quality`` and
        ``novelty``, and ``changed_to``, the commonest suggestion for its flagged rows.
        """
        table = self.table.reset_index(drop=True)
        if by is None:
            groups = pd.Series(self.labeller.classes.named(self.codes), name="label")
        else:
            rows = LabelledMatrix(table, self.table.index, None, "the model's table", self.table)
            groups = row_values(rows, by, "by").reset_index(drop=True)
        summary = table.groupby(groups, observed=True, dropna=by is None).agg(
            n_rows=("flagged", "size"),
            n_flagged=("flagged", "sum"),
            share_flagged=("flagged", "mean"),
            label_quality=("label_quality", "mean"),
            novelty=("novelty", "mean"),
        )
        changes = table["suggested"].astype(object)[table["flagged"]].dropna()
        commonest = changes.groupby(groups, observed=True).agg(lambda names: names.value_counts().index[0])
        summary["changed_to"] = commonest.astype(object)
        summary.attrs = {}
        return summary

    @one_call
    def predict(
        self,
        query: Data,
        *,
        batch: PerRow | Literal[False] | None = None,
        min_confidence: float | None = None,
        max_novelty: float | None = None,
        layer: str | None = None,
        use_rep: str | None = None,
        use_raw: bool | None = None,
        n_jobs: int | None = None,
    ) -> pd.DataFrame:
        """Suggest a class for each row of another table.

        Parameters
        ----------
        query
            Measurements like the reference's. Columns are matched by name, and up to half may be absent.
            A backed or lazy AnnData is read a block at a time.
        batch
            A column's name or one value a row. Each batch is shifted onto the reference. By default the
            query is one new batch, and with False it is of the reference's own.
        min_confidence, max_novelty
            Leave doubtful rows without a suggestion. By default, as in ``fit_labels``.
        layer, use_rep, use_raw
            The matrix of an AnnData. By default, the one that was used of the reference.
        n_jobs
            The number of cores, all by default.

        Returns
        -------
        A DataFrame in the order of ``query``: ``suggested``, ``confidence`` and ``novelty``.
        """
        doubt = self.labeller.doubt.overridden(min_confidence, max_novelty)
        rows, found = self._assessed(query, batch, layer, use_rep, use_raw, n_jobs, every_class=False)
        return self._predictions(rows, found, doubt)

    @one_call
    def predict_proba(
        self,
        query: Data,
        *,
        batch: PerRow | Literal[False] | None = None,
        layer: str | None = None,
        use_rep: str | None = None,
        use_raw: bool | None = None,
        n_jobs: int | None = None,
    ) -> pd.DataFrame:
        """Return the probability of each class, as rows × classes. The arguments are those of ``predict``."""
        rows, found = self._assessed(query, batch, layer, use_rep, use_raw, n_jobs, every_class=True)
        return self.labeller.classes.table(found.evidence, rows)

    def __repr__(self) -> str:
        paragraphs, notes = self._described()
        return "\n".join(textwrap.fill(part, 100) for part in (*paragraphs, *(f"Note: {it}" for it in notes)))

    def _repr_html_(self) -> str:
        paragraphs, notes = self._described()
        return as_html(paragraphs, {"By given label": self.summary().head(_MOST_CLASSES_SHOWN)}, notes)

    def _described(self) -> tuple[list[str], list[str]]:
        shape = f"{counted(len(self.table), 'row')} × {counted(len(self.preparation.columns), 'column')}"
        paragraphs = [
            f"LabelModel of {shape}, with {len(self.classes)} classes: {first_few(self.classes)}",
            self.verdict,
            "See .table, .probabilities, .confusion and .summary(); .predict(query) labels other rows.",
        ]
        return paragraphs, [note for note in self.notes if GIVES_AWAY not in note and NO_SIGNAL not in note]

    def _predictions(self, rows: pd.Index, found: Assessment, doubt: Doubt) -> pd.DataFrame:
        codes = np.where(np.isnan(found.novelty), NO_LABEL, found.likeliest)
        columns = suggestions(self.labeller.classes, codes, found.confidence, found.novelty, doubt)
        return pd.DataFrame({**columns, "novelty": found.novelty}, index=rows.copy())

    def _assessed(
        self,
        query: Data,
        batch: PerRow | Literal[False] | None = None,
        layer: str | None = None,
        use_rep: str | None = None,
        use_raw: bool | None = None,
        n_jobs: int | None = None,
        *,
        every_class: bool,
    ) -> tuple[pd.Index, Assessment]:
        if use_raw is None and layer is None and use_rep is None:
            use_raw = self.labeller.use_raw and is_anndata(query) and getattr(query, "raw", None) is not None
        if use_raw:
            matrix = raw_matrix(query, "query", self.axis, layer, use_rep)
            preparation = self.preparation.matched(matrix)
        else:
            matrix, preparation = self._read(query, layer, use_rep)
        rows, batches = np.arange(matrix.n_rows), read_batches(matrix, batch)
        known = {0: Shift(np.zeros(len(self.labeller.judge.space.columns)))} if batch is False else {}
        surveyed = Query.surveyed(
            preparation, self.members, self.labeller.judge, matrix, rows, batches, known
        )
        unlabelled = np.full(len(rows), NO_LABEL)
        found = surveyed.assess(matrix, rows, batches, unlabelled, every_class=every_class, n_jobs=n_jobs)
        for note in (
            *filled_note(found.n_filled),
            *blank_note(matrix.rows[np.isnan(found.novelty)], "which get no suggestion"),
            *surveyed.notes(found, "row", self.labeller.is_counts),
            *[f"{NO_SIGNAL}, so the suggestions are guesses."] * (not self.labeller.judge.has_signal),
        ):
            warn(note)
        return matrix.rows, found

    def _to_record(self) -> Record:
        labeller, judge, space = self.labeller, self.labeller.judge, self.labeller.judge.space
        return {
            "kind": "labels",
            "reference": {
                "preparation": self.preparation.to_record(),
                "classes": labeller.classes.names,
                "space": {"columns": space.columns, "mean": space.mean, "scale": space.scale},
                "points": judge.points,
                "labels": judge.codes,
                "beliefs": judge.beliefs,
                "reach": judge.reach,
            },
            "class_model": {
                "members": member_records(self.members),
                "linear": judge.straight,
                "landmarks": judge.landmarks,
                "kernel": judge.curved,
                "view_weights": judge.pooling.weights,
                "class_offsets": judge.pooling.offsets,
                "has_signal": judge.has_signal,
            },
            "noise_model": {"confusion": self.confusion},
            "query_map": {
                "axis": self.axis,
                "layer": self.layer,
                "use_rep": self.use_rep,
                "use_raw": labeller.use_raw,
                "is_counts": labeller.is_counts,
                "centres": judge.centres,
                "whitening": judge.whitening,
            },
            "results": {
                "table": self.table,
                "probabilities": self.probabilities,
                "labels": self.codes,
                "min_confidence": labeller.doubt.min_confidence,
                "max_novelty": labeller.doubt.max_novelty,
                "embedding": self.embedding,
                "colours": self.colours,
                "notes": self.notes,
            },
        }

    @classmethod
    def _from_record(cls, saved: Record) -> Self:
        reference, class_model, query_map = saved["reference"], saved["class_model"], saved["query_map"]
        space, results = reference["space"], saved["results"]
        judge = Judge(
            space=Space(space["columns"], space["mean"], space["scale"]),
            points=reference["points"],
            codes=reference["labels"],
            beliefs=reference["beliefs"],
            reach=reference["reach"],
            landmarks=class_model["landmarks"],
            straight=class_model["linear"],
            curved=class_model["kernel"],
            pooling=Pooling(class_model["view_weights"], class_model["class_offsets"]),
            centres=query_map["centres"],
            whitening=query_map["whitening"],
            has_signal=class_model["has_signal"],
        )
        classes = Classes(reference["classes"])
        doubt = Doubt(results["min_confidence"], results["max_novelty"])
        return cls(
            preparation=Preparation.from_record(reference["preparation"]),
            members=members_from(class_model["members"]),
            axis=query_map["axis"],
            layer=query_map["layer"],
            use_rep=query_map["use_rep"],
            table=results["table"],
            probabilities=results["probabilities"],
            confusion=saved["noise_model"]["confusion"],
            embedding=results["embedding"],
            notes=results["notes"],
            colours=results["colours"],
            codes=results["labels"],
            labeller=Labeller(classes, judge, doubt, query_map["use_raw"], query_map["is_counts"]),
        )


def transferred(
    model: LabelModel, query: Data, min_confidence: float | None, max_novelty: float | None, *reading: Any
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return what ``predict`` and ``predict_proba`` do, from one reading of the query."""
    doubt = model.labeller.doubt.overridden(min_confidence, max_novelty)
    rows, found = model._assessed(query, *reading, every_class=True)
    return model._predictions(rows, found, doubt), model.labeller.classes.table(found.evidence, rows)
