"""Which positives keep their label, and how the rows are split."""

from dataclasses import dataclass

import numpy as np

from adasampling._benchmark.tables import LabelledRows
from adasampling._engine import spawn_seeds, stratified_folds
from adasampling._messages import counted, quote
from adasampling._random import Stream
from adasampling.errors import AdaSamplingError

_HIDDEN_SHARE = {"easy": 1 / 2, "hard": 2 / 3}
SCENARIOS = tuple(_HIDDEN_SHARE)
LABELLINGS = ("random", "contiguous")
# BiasModel holds labelled rows out of its training rows.
_LEAST_LABELLED = 2


@dataclass(frozen=True)
class Repeat:
    """One cross-validation: which rows are labelled, and each fold's rows and seed."""

    labelled: np.ndarray
    folds: list[np.ndarray]
    seeds: list[int]


@dataclass(frozen=True)
class Protocol:
    """Draws depend on the table and the seed alone, so all methods and classifiers meet the same ones."""

    labelling: str
    n_labellings: int
    n_splits: int
    n_folds: int
    seed: int

    def repeats(self, table: LabelledRows, scenario: str) -> list[Repeat]:
        self._require_full_folds(table)
        repeats = []
        for number, seed in enumerate(spawn_seeds(self.seed, self.n_labellings)):
            label_seed, *split_seeds = spawn_seeds(seed, 1 + self.n_splits)
            labelled = self._labelled(table.truth, scenario, number, label_seed)
            for split_seed in split_seeds:
                fold_seed, *fit_seeds = spawn_seeds(split_seed, 1 + self.n_folds)
                folds = stratified_folds(table.truth, self.n_folds, fold_seed)
                _require_labelled_rows(table, scenario, labelled, folds)
                repeats.append(Repeat(labelled, folds, fit_seeds))
        return repeats

    def _labelled(self, truth: np.ndarray, scenario: str, number: int, seed: int) -> np.ndarray:
        positives = np.flatnonzero(truth)
        # Rounding halves to even gives the counts of the paper's Table 1.
        n_hidden = round(len(positives) * _HIDDEN_SHARE[scenario])
        if self.labelling == "random":
            order = np.argsort(Stream(seed).uniforms(len(positives)), kind="stable")
        else:
            order = np.roll(
                np.arange(len(positives)), -round(number * n_hidden / max(self.n_labellings - 1, 1))
            )
        labelled = np.zeros(len(truth), dtype=bool)
        labelled[positives[order[: len(positives) - n_hidden]]] = True
        return labelled

    def _require_full_folds(self, table: LabelledRows) -> None:
        n_negatives, n_positives = np.bincount(table.truth)
        if min(n_negatives, n_positives) < self.n_folds:
            raise AdaSamplingError(
                f"Each of the {self.n_folds} folds needs a positive and a negative, but class "
                f"{quote(table.pos_label)} has {counted(n_positives, 'row')}, and the rest {n_negatives:,}."
            )


def _require_labelled_rows(
    table: LabelledRows, scenario: str, labelled: np.ndarray, folds: list[np.ndarray]
) -> None:
    fewest = labelled.sum() - max(labelled[fold].sum() for fold in folds)
    if fewest < _LEAST_LABELLED:
        raise AdaSamplingError(
            f"Class {quote(table.pos_label)} has {counted(table.truth.sum(), 'row')}, too few for the "
            f"{scenario} scenario: one fold would train on {counted(fewest, 'labelled row')}, "
            f"and at least {_LEAST_LABELLED} are needed."
        )
