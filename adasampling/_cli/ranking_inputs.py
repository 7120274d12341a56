"""The flags that say what a ranking learns from, which several commands share."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli.options import FILE, _together, cv_option, file_option, given

evidence_options = _together(
    click.option("--network", multiple=True, type=FILE, help="Evidence: a file of edges. May be repeated."),
    click.option("--annotations", multiple=True, type=FILE, help="Evidence: a file of terms and their ids."),
    click.option("--features", multiple=True, type=FILE, help="Evidence: another table with the same ids."),
    file_option,
)
pretrained_options = _together(
    click.option(
        "--pretrained", type=FILE, help="A model from 'adasampling pretrain'. Give its evidence too."
    ),
    click.option("--other-sets", is_flag=True, help="Let a row's own sets in that model count for it."),
)
region_options = _together(
    click.option(
        "--region",
        metavar="LOCUS",
        multiple=True,
        help="List only the genes here on GRCh38, such as chr2:179M-181M. May be repeated.",
    ),
    click.option("--regions", type=FILE, multiple=True, help="The same for the loci of a BED file."),
)
role_options = _together(
    click.option("--negatives", type=FILE, help="Ids that are known not to belong."),
    click.option("--negatives-column", metavar="NAME", help="Its column of ids, in place of --list-column."),
    click.option("--candidates", type=FILE, help="List only these ids, after training on everything."),
    click.option("--candidates-column", metavar="NAME", help="Its column of ids, in place of --list-column."),
    click.option("--background", type=FILE, help="Compare held-out positives with these ids only."),
    cv_option,
)
row_options = _together(
    click.option(
        "--sequence-column", "sequences", metavar="NAME", help="Windows from which to learn a motif."
    ),
    click.option("--group-column", "groups", metavar="NAME", help="Rows of a group are held out together."),
    click.option("--group-by-protein", is_flag=True, help="Group sites by the protein in their ids."),
    click.option("--aliases", type=FILE, help="A table of aliases and their ids, or hgnc for human genes."),
    click.option(
        "--duplicates", metavar="RULE", help="For repeated ids: keep, first, mean, median, max or sum."
    ),
    click.option("--graph", multiple=True, metavar="KEY", help="Evidence, for .h5ad: a key of obsp or varp."),
)


def ranking_arguments(flags: dict[str, Any], data: Any = None) -> dict[str, Any]:
    """Read the files that these flags name, and return keyword arguments for ``prioritize`` or ``screen``."""
    from adasampling._cli import files

    files.check_file_options()
    arguments = dict(flags)
    # A source that is named twice would count double.
    for kind in flags.keys() & {"network", "annotations", "features", "graph"}:
        arguments[kind] = tuple(dict.fromkeys(flags[kind]))
    if arguments.pop("group_by_protein", False):
        if arguments["groups"]:
            raise click.UsageError("Give either --group-column or --group-by-protein.")
        arguments["groups"] = _proteins(data, arguments["axis"])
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


def pretrained(path: Path | None) -> "ada.Pretrained | None":
    model = None if path is None else ada.load_model(path)
    if model is None or isinstance(model, ada.Pretrained):
        return model
    raise ada.AdaSamplingError(
        f"{path} was not made by 'adasampling pretrain'. It is for 'adasampling apply'."
    )


def read_sets(path: Path, encoding: str | None = None) -> dict[str, list[str]]:
    """Terms go by their names, which explanations show."""
    from adasampling._cli import files
    from adasampling._io.account import announce
    from adasampling._messages import counted

    sets = files.read(ada.read_gene_sets, path, names=True, encoding=encoding)
    with files.unflagged():
        announce(path, counted(len(sets), "set"))
    return sets


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def _proteins(data: Any, axis: str) -> list[str]:
    if data is None:
        raise click.UsageError("--group-by-protein needs a table of sites.")
    if hasattr(data, "obs_names"):
        return ada.site_proteins(getattr(data, axis).index)
    return ada.site_proteins(data.index if axis == "obs" else data.columns)
