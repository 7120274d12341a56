"""What a ranking learns from, as its flags name it."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import files
from adasampling._cli.options import given


def ranking_arguments(flags: dict[str, Any], data: Any = None) -> dict[str, Any]:
    """Read the files that these flags name, and return keyword arguments for ``prioritize`` or ``screen``."""
    files.check_file_options()
    arguments = dict(flags)
    # A source that is named twice would count double.
    for kind in flags.keys() & {"network", "annotations", "features", "graph"}:
        arguments[kind] = tuple(dict.fromkeys(flags[kind]))
    if arguments.pop("group_by_protein", False):
        if arguments["groups"]:
            raise click.UsageError("Give either --group-column or --group-by-protein.")
        if data is None:
            raise click.UsageError("--group-by-protein needs a table of sites.")
        arguments["groups"] = ada.site_proteins(files.names_along(data, arguments["axis"]))
    for role in ("negatives", "candidates", "background"):
        column = arguments.pop(f"{role}_column", None)
        if arguments.get(role):
            own = None if role == "background" else f"{role}_column"
            arguments[role] = files.ids(arguments[role], own, column)
    arguments["pretrained"] = pretrained(arguments.get("pretrained"))
    arguments["aliases"] = files.aliases(arguments.get("aliases"))
    arguments["privileged"] = files.privileged(arguments.get("privileged"), data)
    terms = [(path, read_sets(path)) for path in arguments.pop("annotations", ())]
    edges = [(path, files.read(ada.read_network, path)) for path in arguments.pop("network", ())]
    tables = [(path, files.read(ada.read_table, path)) for path in arguments.pop("features", ())]
    sources = (
        *(ada.evidence.Network(network, name=_stem(path)) for path, network in edges),
        *(ada.evidence.Annotations(sets, name=_stem(path)) for path, sets in terms),
        *(ada.evidence.Features(table, name=_stem(path)) for path, table in tables),
        *arguments.pop("graph", ()),
    )
    return given(**arguments, evidence=sources)


def pretrained(path: Path | None) -> ada.Pretrained | None:
    model = None if path is None else ada.load_model(path)
    if model is None or isinstance(model, ada.Pretrained):
        return model
    raise ada.AdaSamplingError(
        f"{path} was not made by 'adasampling pretrain'. It is for 'adasampling apply'."
    )


def read_sets(path: Path, encoding: str | None = None) -> dict[str, list[str]]:
    """Terms go by their names, which explanations show."""
    return files.read(ada.read_gene_sets, path, names=True, encoding=encoding)


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem
