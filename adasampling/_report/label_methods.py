"""The paragraph of methods for checked labels, written from the record of the call in ``table.attrs``."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from adasampling import __version__
from adasampling._messages import counted

Settings = Mapping[Any, Any]


def label_methods(table: pd.DataFrame, n_labelled: int, n_classes: int) -> str:
    """A table that was read from a file, or made by an earlier release, lacks settings. None is guessed."""
    settings, labelled = table.attrs, f"{counted(n_labelled, 'row')} in {n_classes:,} classes"
    sentences = [
        f"We checked the labels of {labelled} with adasampling {__version__}.",
        *_inputs(settings),
        *_batches(settings, has_unlabelled=n_labelled < len(table)),
        *_evidence(settings),
        *_outcome(settings, int(table["flagged"].sum())),
    ]
    return " ".join(sentences)


def _is_complete(settings: Settings) -> bool:
    """Earlier releases recorded neither batches nor whether probabilities were supplied."""
    return "probabilities" in settings


def _inputs(settings: Settings) -> Iterator[str]:
    if settings.get("axis") == "var":
        yield "The table was transposed, so that its variables were the rows."
    if "unlabeled" in settings:
        yield f"Rows labelled {settings['unlabeled']} counted as unlabelled."
    if "layer" in settings:
        yield f"The features were those of the layer “{settings['layer']}”."
    if "use_rep" in settings:
        yield f"The features were those of the representation “{settings['use_rep']}”."
    if "use_raw" in settings:
        yield "The features were those of the AnnData's .raw."
    if "log_normalised" in settings:
        yield "Each row's counts were scaled to a total of 10,000, and logged."
    if n_filled := settings.get("n_filled"):
        yield f"We filled {counted(n_filled, 'missing value')} with the column's median."
    if n_copies := settings.get("n_copies"):
        yield (
            f"Copies, which were {counted(n_copies, 'row')} with the measurements of another, were learnt "
            "from once and held out together."
        )
    if n_components := settings.get("n_components"):
        yield f"The features were reduced to {counted(n_components, 'principal component')}."
    elif settings.get("given_n_components") == 0:
        yield "The features were neither standardised nor reduced for the classifier."


def _batches(settings: Settings, has_unlabelled: bool) -> Iterator[str]:
    if batch := settings.get("batch"):
        batches = f"Batches in “{batch}”" if isinstance(batch, str) else "The given batches"
        yield f"{batches} were each allowed a shift, and their own share of wrong labels."
    elif "batch" in settings:
        yield "All rows were taken to be of one batch."
    elif has_unlabelled and _is_complete(settings):
        yield "The unlabelled rows were shifted onto the labelled ones, as one new batch."


def _evidence(settings: Settings) -> Iterator[str]:
    if supplied := settings.get("probabilities"):
        where = f" in “{supplied}”" if isinstance(supplied, str) else ""
        yield (
            f"The labels were judged by class probabilities that we supplied{where} from another model, "
            "which were recalibrated and weighed against each given label."
        )
        yield f"Only novelty was measured with {_ensemble(settings)}."
    elif "classifier" in settings:
        yield f"We used {_ensemble(settings)}."
        if _is_complete(settings):
            yield (
                "Each row was judged by models that were not trained on it, and their evidence was weighed "
                "against its given label."
            )


def _ensemble(settings: Settings) -> str:
    members, rounds = counted(settings["n_estimators"], "member"), settings["n_rounds"]
    if most := settings.get("max_samples"):
        members += f" of at most {most:,} rows"
    details = [members, counted(rounds, "adaptive sampling round") if rounds else "no adaptive rounds"]
    if "classifier_params" in settings:
        details.insert(0, settings["classifier_params"])
    if not isinstance(seed := settings["random_state"], str):
        details.append(f"seed {seed}")
    return f"the classifier “{settings['classifier']}” ({', '.join(details)})"


def _outcome(settings: Settings, n_flagged: int) -> Iterator[str]:
    if np.isnan(settings.get("noise_rate", 0)):
        yield "The evidence did not tell the classes apart better than chance, so no label was changed."
    else:
        yield f"Another class was likelier for {counted(n_flagged, 'row')}."
        if "noise_rate" in settings:
            how = "set to" if "given_noise_rate" in settings else "first estimated at"
            yield f"The share of wrong labels was {how} {settings['noise_rate']:.1%}."
    if "min_confidence" in settings:
        yield f"Rows with a confidence below {settings['min_confidence']:g} were left without a suggestion."
    if "max_novelty" in settings:
        yield f"Rows with a novelty above {settings['max_novelty']:g} were left without a suggestion."
