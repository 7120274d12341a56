"""``adasampling predict``."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options
from adasampling._cli.options import COUNT, FILE
from adasampling._cli.running import running
from adasampling._spelling import spelt_as

_SETTINGS = {"classifier": "classifier", "seed": "s", "ensemble": "C", "sample_factor": "sampleFactor"}
_R_ARGUMENTS = {
    "Ps": "--positives",
    "Ns": "--negatives",
    "train_mat": "TRAIN",
    "test_mat": "--test",
    "s": "--seed",
    "sampleFactor": "--sample-factor",
}


@click.command(short_help="R's adaSample on files, with R's numbers.")
@click.argument("train", type=FILE)
@click.option("--positives", type=FILE, required=True, help="The ids of the positive rows.")
@click.option("--negatives", type=FILE, help="The ids of the negative rows; all others by default.")
@click.option("--test", type=FILE, help="The table to predict; TRAIN by default.")
@click.option("--classifier", default="svm", help="A name that 'adasampling plugins' lists.")
@click.option("--seed", type=int, default=1, help="R's s: the seed of the first member.")
@click.option("--ensemble", type=COUNT, default=1, help="R's C: the number of members.")
@click.option("--sample-factor", type=float, default=1.0, help="R's sampleFactor.")
@options.privileged_option
@options.running_options
@options.key_option
@options.table_options
@options.list_options
def predict(
    train: Path,
    positives: Path,
    negatives: Path | None,
    test: Path | None,
    privileged: str | None,
    key_added: str,
    **flags: Any,
) -> None:
    """Give each row its probabilities P and N, as R's adaSample does for the same seed.

    Ids must match exactly. Only numeric columns count, and they must be complete. To rank candidates from a
    table with gaps or loosely spelt ids, use 'adasampling rank'.
    """
    from adasampling._annotations.store import store
    from adasampling._cli import files, outputs

    outputs.check(may_annotate=True)
    known = files.ids(positives)
    whole = files.table(train)
    trained = tested = _measurements(files.features(whole))
    if test is not None:
        whole = files.other_table(test)
        tested = _measurements(files.features(whole))
    others = ~files.names_along(trained, "obs").isin(known) if negatives is None else files.ids(negatives)
    target = outputs.annotation_target(whole, [key_added])
    settings = {argument: flags[name] for name, argument in _SETTINGS.items()}
    extra = files.privileged(privileged, trained)
    with running() as where, spelt_as(_R_ARGUMENTS):
        result = ada.adaSample(known, others, trained, tested, privileged=extra, **settings | where)
    if target is None:
        outputs.write(result)
    else:
        store(target, key_added, "obs", result, "predict", {"params": settings})
        outputs.write(target)


def _measurements(data: Any) -> Any:
    """Leave out descriptive columns, such as the one that every GCT file has."""
    from adasampling._inputs import is_anndata
    from adasampling._messages import counted, first_few, warn

    if is_anndata(data) or not (is_text := data.dtypes == "category").any():
        return data
    warn(f"Left out {counted(is_text.sum(), 'text column')}: {first_few(data.columns[is_text])}.")
    return data.loc[:, ~is_text.to_numpy()]
