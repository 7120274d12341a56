"""``adasampling genes``."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options
from adasampling._cli.options import FILE
from adasampling._cli.running import pause_collector, running


@click.command(short_help="Rank human genes from a list or a phenotype, on the bundled evidence.")
@click.argument("file", type=FILE, required=False)
@click.option(
    "--phenotype",
    metavar="TERM",
    multiple=True,
    help="An HPO term, by id or name, whose genes are the known ones. May be repeated.",
)
@options.region_options
@click.option(
    "--species",
    type=click.Choice(["human", "mouse", "rat", "zebrafish"], case_sensitive=False),
    help="Whose genes your lists hold. An animal's stand for their human orthologues.",
)
@click.option("--first-time", is_flag=True, help="List only genes that are tied to no disease yet.")
@click.option(
    "--other-phenotypes/--no-other-phenotypes",
    default=True,
    help="Let a gene's own other phenotypes count for it.",
)
@click.option(
    "--pretrained", type=FILE, help="A model from 'adasampling pretrain', in place of the bundled one."
)
@options.role_options
@options.evidence_options
@click.option("--aliases", type=FILE, help="A newer table of HGNC's, in place of the bundled one.")
@options.ranking_output_options
@options.ensemble_options
@options.seed_option
@options.running_options
@options.list_options
def genes(file: Path | None, top: int | None, recall: float | None, **flags: Any) -> None:
    """Rank all human genes by their likeness to the known genes in FILE, or to those of a phenotype.

    FILE may mix symbols, old or new, with Entrez, Ensembl, UniProt and HGNC ids. A terminal shows the best
    candidates and why; a pipe or -o gets every gene. Scores order the genes, and are not probabilities.
    """
    if file is None and not flags["phenotype"]:
        raise click.UsageError("Give a FILE of known genes, or --phenotype.")
    flags["region"] += flags.pop("regions")
    if flags["candidates"] and flags["region"]:
        raise click.UsageError("Give either --candidates or --region and --regions.")
    pause_collector()
    from adasampling._cli import files, gene_lists, outputs, ranking_inputs, ranking_outputs

    ranking_outputs.check_length(top, recall, flags["cv"])
    outputs.check()
    known = None if file is None else files.ids(file)
    arguments = ranking_inputs.ranking_arguments(flags)
    if "evidence" in arguments:
        arguments["evidence"] = [*ada.evidence.human(), *arguments["evidence"]]
    with running() as where:
        ranking = ada.prioritize_genes(known, **arguments | where)

    length = ranking_outputs.lengths({None: ranking}, top, recall)[None]
    subject = " and ".join(filter(None, [file.name if file else "", ranking.settings.get("phenotype")]))
    where_listed = f" in {ranking.settings['region']} (GRCh38)" if flags["region"] else ""
    title = f"Candidate genes{where_listed} for {subject}"
    click.echo(title, err=True)
    ranking_outputs.show_rankings({None: ranking}, title)
    is_short_list = bool(flags["candidates"] or flags["region"])
    table = ranking_outputs.long_table({None: ranking}, {None: length}, with_known=is_short_list)
    if outputs.is_terminal():
        is_whole = not (recall or is_short_list)
        gene_lists.show_lists(ranking, ranking.table if is_whole else table, is_whole, top)
    else:
        outputs.write(table)
    outputs.save_model(ranking.model)
