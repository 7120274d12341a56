"""Learning from positive and unlabeled data, and from noisy labels, by adaptive sampling."""

from importlib import import_module
from typing import Any

from adasampling.errors import AdaSamplingError, AdaSamplingWarning, PluginError

__version__ = "0.1.0"

# Names are imported on first use, so that the command line starts without the scientific stack.
# Type checkers and editors find them in __init__.pyi.
_HOMES = {
    "_benchmark": ["run_benchmark"],
    "_estimators": [
        "AdaSamplingClassifier",
        "BaggingPUClassifier",
        "ElkanNotoClassifier",
        "estimate_hidden_share",
    ],
    "_inputs": ["LabelledMatrix", "as_matrix", "as_privileged", "binary_labels"],
    "_io": ["read_aliases", "read_gene_sets", "read_ids", "read_table", "write_table"],
    "_r": ["adaSample", "adaSvmBenchmark", "singleIter", "weightedKNN"],
    "_random": ["RRandom"],
    "_ranking": ["Ranking", "prioritize", "prioritize_sets", "site_proteins"],
    "_registry.discovery": ["available_classifiers", "register_classifier"],
    "_relabel": ["relabel"],
    "_report": ["write_report"],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}
_MODULES = ["datasets", "errors", "metrics", "numerics", "pl", "testing", "tl"]

__all__ = ["AdaSamplingError", "AdaSamplingWarning", "PluginError"]
__all__ += [*_HOME_OF, *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"{__name__}.{name}")
    if name in _HOME_OF:
        return getattr(import_module(f"{__name__}.{_HOME_OF[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
