"""``adasampling patient``."""

from pathlib import Path

import click

import adasampling as ada
from adasampling._cli import options
from adasampling._cli.options import COUNT, FILE
from adasampling._cli.running import pause_collector, running

_SHOWN_IN_FULL = 50


@click.command(short_help="Rank human genes for one patient's phenotypes, known disease genes or not.")
@click.argument("phenopacket", type=FILE, required=False)
@click.option(
    "--term", metavar="TERM", multiple=True, help="An observed HPO term, by id or name. May be repeated."
)
@click.option(
    "--exclude", "excluded", metavar="TERM", multiple=True, help="A term that was looked for and not found."
)
@click.option(
    "--candidates",
    type=FILE,
    help="List only these genes: a list, a table of ANNOVAR, VEP or Exomiser, or an annotated VCF.",
)
@click.option("--candidates-column", metavar="NAME", help="Its column of genes, where it has several.")
@click.option("--sample", metavar="NAME", help="Whose genes to take from a VCF, by name or by number from 1.")
@options.region_options
@options.report_option
@click.option("--top", type=COUNT, help="List only this many genes with a disease, and as many without.")
@options.running_options
def patient(
    phenopacket: Path | None,
    term: tuple[str, ...],
    excluded: tuple[str, ...],
    candidates: Path | None,
    candidates_column: str | None,
    sample: str | None,
    region: tuple[str, ...],
    regions: tuple[Path, ...],
    top: int | None,
) -> None:
    """Rank all human genes for the patient in PHENOPACKET, which may also be a list of terms.

    A terminal shows the best known disease genes and the best genes with no disease yet; a pipe or -o gets
    every gene. It is for research, not diagnosis, and judges no variant.
    """
    if phenopacket is None and not term:
        raise click.UsageError("Give a PHENOPACKET or a list of terms, or --term.")
    if candidates and (region or regions):
        raise click.UsageError("Give either --candidates or --region and --regions.")
    if not candidates and (sample or candidates_column):
        raise click.UsageError("--sample and --candidates-column need --candidates.")
    pause_collector()
    from adasampling._cli import files, gene_lists, outputs, ranking_outputs
    from adasampling._patient_files import read_candidates, read_terms

    outputs.check()
    genes, notes = None, list[str]()
    with files.reading(column="--candidates-column"):
        if phenopacket:
            found = read_terms(phenopacket)
            term, excluded = (*found.observed, *term), (*found.excluded, *excluded)
        if candidates:
            read = read_candidates(candidates, sample=sample, column=candidates_column)
            genes, notes = read.genes, read.notes
    for note in notes:
        click.echo(note, err=True)
    with running() as where:
        ranking = ada.prioritize_patient(
            term, excluded=excluded, candidates=genes, region=region + regions, **where
        )

    for role, given, understood, how in ranking.matching.query("role != 'candidates'").to_numpy().tolist():
        words = "" if how.startswith(("id", "name")) else f"{given}: "
        click.echo(f"{role:<9} {words}{understood or ''} [{how}]", err=True)
    # A file's name may identify the patient, so the title does without.
    ranking_outputs.show_rankings({None: ranking}, "Candidate genes for a patient", notes)
    table = ranking.table.groupby("disease_gene").head(top) if top else ranking.table
    if outputs.is_terminal():
        gene_lists.show_lists(ranking, table, is_whole=not top and len(table) > _SHOWN_IN_FULL)
    else:
        outputs.write(table)
