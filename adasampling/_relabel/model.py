"""``LabelModel``."""

import textwrap
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import pandas as pd

from adasampling._display import as_html
from adasampling._features import Preparation
from adasampling._inputs import LabelledMatrix, is_anndata, row_values
from adasampling._messages import counted, first_few, quote, warn
from adasampling._model import Model
from adasampling._notes import Note, texts_of
from adasampling._relabel.class_model.model import ClassModel
from adasampling._relabel.noise_model.correction import no_signal
from adasampling._relabel.options import QueryOptions
from adasampling._relabel.query_map.assessment import QueryMap, filled_notes
from adasampling._relabel.query_map.columns import other_ids, renamed
from adasampling._relabel.query_map.novelty import NOVEL
from adasampling._relabel.query_map.scale import CountsOfReference, warn_of_own_components
from adasampling._relabel.reference.checks import unmeasured_notes
from adasampling._relabel.reference.labels import NO_LABEL, Labels
from adasampling._relabel.reference.reading import raw_matrix, read_batches
from adasampling._relabel.reference.rows import loadings_of
from adasampling._relabel.tables import suggestions
from adasampling._runtime import one_call
from adasampling._spelling import argument
from adasampling._types import Aliases, Data, PerRow, Record

_MOST_CLASSES_SHOWN = 30
_FEWEST_GENES = 50
_AGREEMENT = 0.8
# Keys of the saved format. A field that is renamed must be mapped to its old key.
_SAVED_FOR_QUERIES = ("axis", "layer", "use_rep", "use_raw", "is_counts", "min_confidence", "max_novelty")
_SAVED_RESULTS = ("table", "probabilities", "embedding", "colours")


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
        Classes × labels: the estimated share of each class that was given each label. It adds up
        ``probabilities``, so it counts doubts too weak for a flag.
    embedding
        Two columns of the AnnData's UMAP, t-SNE or principal components, or None.
    colours
        The colour that each label had in scanpy's plots of the AnnData, if it had any.
    """

    table: pd.DataFrame
    probabilities: pd.DataFrame
    confusion: pd.DataFrame
    embedding: pd.DataFrame | None
    colours: dict[str, str]
    remarks: list[Note]
    labels: Labels
    class_model: ClassModel
    is_counts: bool
    """Only a model of format 1 or 2 can have learnt from raw counts."""
    other_ids: pd.DataFrame
    """Further ids of the columns, in their order."""
    use_raw: bool
    min_confidence: float | None
    max_novelty: float | None

    @property
    def notes(self) -> list[str]:
        """The warnings that fitting gave, and its remarks."""
        return [note.text for note in self.remarks]

    @property
    def classes(self) -> pd.Index:
        """The classes, in the order of the columns of ``probabilities``."""
        return self.labels.classes

    @property
    def settings(self) -> dict[str, str | int | float]:
        """The options that shaped the result, and ``noise_rate``, the first estimate of the share wrong."""
        return {str(name): value for name, value in self.table.attrs.items()}

    @property
    def has_signal(self) -> bool:
        """Whether the classes could be told apart. If not, no label was changed."""
        return not np.isnan(self.table.attrs["noise_rate"])

    @property
    def verdict(self) -> str:
        """The outcome, in a few plain sentences."""
        if not self.has_signal:
            return f"{no_signal(bool(self.settings.get('probabilities')))}, so no label was changed."
        table, labelled = self.table, self.labels.codes >= 0
        flagged, sentences = table[table["flagged"]], self._shares_wrong()
        if len(changes := flagged[["label", "suggested"]].dropna().astype(str).value_counts()):
            (old, new), count = next(iter(changes.items()))
            sentences.append(
                f"The commonest change is from {quote(old)} to {quote(new)} ({counted(count, 'row')})."
            )
        if n_named := int(table["suggested"][~labelled].notna().sum()):
            sentences.append(
                f"Suggested a class for {n_named:,} of {counted(int((~labelled).sum()), 'unlabelled row')}."
            )
        if n_novel := int((table["novelty"] > NOVEL).sum()):
            sentences.append(f"Unlike every class: {counted(n_novel, 'row')}.")
        return " ".join(sentences + texts_of(self.remarks, "caution"))

    def _shares_wrong(self) -> list[str]:
        """Give one share of wrong labels where the flags, the confusion and ``noise_rate`` agree."""
        labelled, rate = self.labels.codes >= 0, self.table.attrs["noise_rate"]
        n_labelled, n_flagged = int(labelled.sum()), int(self.table["flagged"].sum())
        flagged = f"Flagged {n_flagged:,} of {counted(n_labelled, 'labelled row')}"
        is_given, expected = "given_noise_rate" in self.table.attrs, rate
        if not is_given:
            expected = labelled @ self.probabilities.to_numpy() @ (1 - np.diag(self.confusion)) / n_labelled
        shares = n_flagged / n_labelled, expected, rate
        if is_given or min(shares) >= _AGREEMENT * max(shares) - 1 / n_labelled:
            source = "as you set it" if is_given else "by estimate"
            sentences = [f"{flagged}.", f"The share of wrong labels is {rate:.1%}, {source}."]
            if not is_given and f"{rate:.1%}" != f"{shares[0]:.1%}":
                sentences[0] = f"{flagged} ({shares[0]:.1%})."
                sentences.append(
                    "That estimate comes from the clearest rows alone, so the two differ a little."
                )
        else:
            sentences = [
                f"{flagged} ({n_flagged / n_labelled:.1%}).",
                f"A first estimate of the share of wrong labels, which overlap can inflate, was {rate:.1%}.",
                f"Weighing every row, flagged or not, gives {expected:.1%}, as in the confusion.",
            ]
        if n_flagged < _AGREEMENT * expected * n_labelled - 1:
            sentences.append(
                "The features single out fewer than that: sort by label_quality to see the next."
            )
        return sentences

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
            groups = pd.Series(self.labels.named(self.labels.codes), name="label")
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
        aliases: Aliases | None = None,
        n_jobs: int | None = None,
    ) -> pd.DataFrame:
        """Suggest a class for each row of another table.

        Parameters
        ----------
        query
            Measurements like the reference's, or for gene expression any counts or logarithms. Columns are
            matched by name, or by other ids in ``var``. Up to half may be absent, or of genes all but 50.
            A backed or lazy AnnData is read a block at a time.
        batch
            A column's name or one value a row. Each batch is shifted onto the reference. By default the
            query is one new batch, and with False it is of the reference's own.
        min_confidence, max_novelty
            Leave doubtful rows without a suggestion. By default, as in ``fit_labels``.
        layer, use_rep, use_raw
            The matrix of an AnnData. By default, the one that was used of the reference.
        aliases
            As in ``prioritize``, for the columns: ``"hgnc"`` matches any ids of human genes.
        n_jobs
            The number of cores, all by default.

        Returns
        -------
        A DataFrame in the order of ``query``: ``suggested``, ``confidence`` and ``novelty``.
        """
        return transferred(self, query, QueryOptions.among(locals()), every_class=False)[0]

    @one_call
    def predict_proba(
        self,
        query: Data,
        *,
        batch: PerRow | Literal[False] | None = None,
        layer: str | None = None,
        use_rep: str | None = None,
        use_raw: bool | None = None,
        aliases: Aliases | None = None,
        n_jobs: int | None = None,
    ) -> pd.DataFrame:
        """Return the probability of each class, as rows × classes. The arguments are those of ``predict``."""
        return transferred(self, query, QueryOptions.among(locals()))[1]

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
        # The verdict has said the others.
        return paragraphs, texts_of(
            (note for note in self.remarks if note.kind != "no signal"), "warning", "remark"
        )

    def _to_record(self) -> Record:
        return {
            "kind": "labels",
            "reference": {
                "preparation": self.preparation.to_record(),
                "codes": self.labels.codes,
                "classes": self.labels.names,
            },
            "class_model": self.class_model.to_record(),
            "noise_model": {"confusion": self.confusion},
            "query_map": {key: getattr(self, key) for key in (*_SAVED_FOR_QUERIES, "other_ids")},
            "results": {key: getattr(self, key) for key in _SAVED_RESULTS},
            "notes": [{"kind": note.kind, "level": note.level, "text": note.text} for note in self.remarks],
        }

    @classmethod
    def _from_record(cls, saved: Record) -> Self:
        reference, class_model = saved["reference"], ClassModel.from_record(saved["class_model"])
        return cls(
            preparation=Preparation.from_record(reference["preparation"]),
            labels=Labels(reference["codes"], reference["classes"]),
            class_model=class_model,
            members=class_model.members,
            other_ids=saved["query_map"].get("other_ids", pd.DataFrame()),
            confusion=saved["noise_model"]["confusion"],
            **{key: saved["query_map"][key] for key in _SAVED_FOR_QUERIES},
            **{key: saved["results"][key] for key in _SAVED_RESULTS},
            remarks=[Note(note["kind"], note["level"], note["text"]) for note in saved["notes"]],
        )


def transferred(
    model: LabelModel, query: Data, options: QueryOptions, *, every_class: bool = True
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return what ``predict`` and ``predict_proba`` do, from one reading of the query.

    Without ``every_class`` the second table has no columns, which spares the memory.
    """
    matrix, preparation = _read_query(model, query, options)
    rows, batches = np.arange(matrix.n_rows), read_batches(matrix, options.batch)
    known_shifts = {0: np.zeros(len(model.class_model.space.columns))} if options.batch is False else {}
    counts: CountsOfReference = (
        "logged" if "log_normalised" in model.settings else "raw" if model.is_counts else None
    )
    query_map = QueryMap.fit(model.class_model, preparation, matrix, rows, batches, known_shifts, counts)
    unlabelled = np.full(len(rows), NO_LABEL)
    found = query_map.assess(
        matrix, rows, batches, unlabelled, every_class=every_class, n_jobs=options.n_jobs
    )
    for note in (
        *filled_notes(found),
        *unmeasured_notes(matrix.rows[found.is_blank], "which get no suggestion"),
        *query_map.notes(found, "row"),
    ):
        warn(note.text)
    if not model.class_model.has_signal:
        warn(f"{no_signal()}, so the suggestions are guesses.")

    least = model.min_confidence if options.min_confidence is None else options.min_confidence
    most = model.max_novelty if options.max_novelty is None else options.max_novelty
    codes = np.where(found.is_blank, NO_LABEL, found.likeliest)
    columns = suggestions(model.labels, codes, found.confidence, found.novelty, least, most)
    table = pd.DataFrame({**columns, "novelty": found.novelty}, index=matrix.rows.copy())
    return table, model.labels.table(found.evidence, matrix.rows) if every_class else table[[]]


def _read_query(model: LabelModel, query: Data, options: QueryOptions) -> tuple[LabelledMatrix, Preparation]:
    use_raw, layer, use_rep, preparation = options.use_raw, options.layer, options.use_rep, model.preparation
    if use_raw is None and layer is None and use_rep is None:
        use_raw = model.use_raw and is_anndata(query) and getattr(query, "raw", None) is not None
    ours = model.other_ids.reindex(range(len(preparation.columns))).set_axis(preparation.columns)
    if use_raw:
        matrix = raw_matrix(query, "query", model.axis, layer, use_rep)
    elif isinstance(query, pd.DataFrame) and model.axis == "obs" and preparation.named:
        # Reading a table drops the columns that the model does not know, so they are renamed first.
        table = query.set_axis(renamed(pd.DataFrame(index=query.columns), ours, options.aliases), axis=1)
        matrix = replace(model._read(table, layer, use_rep), annotations=query)
    else:
        matrix = model._read(query, layer, use_rep)
    if preparation.named and matrix.column_ids is not None and matrix.annotations is not query:
        matrix = replace(matrix, column_ids=renamed(other_ids(matrix), ours, options.aliases))
    if matrix.row_ids is None or not matrix.rows.equals(model.table.index):
        warn_of_own_components(matrix)
    advice = f" For other kinds of id, set {argument('aliases', 'hgnc')} or a table of them."
    fewest = _FEWEST_GENES if model.class_model.profiles and loadings_of(preparation) is not None else None
    return matrix, preparation.matched(matrix, fewest, advice)
