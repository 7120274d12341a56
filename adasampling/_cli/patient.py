"""``adasampling patient``."""

import sys
from pathlib import Path

import click

import adasampling as ada
from adasampling._cli import options, ranking_inputs, ranking_outputs
from adasampling._cli.gene_lists import show_lists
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
@ranking_inputs.region_options
@ranking_outputs.report_option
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
    report: Path | None,
    top: int | None,
    output: Path | None,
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
    from adasampling import _io
    from adasampling._cli import files
    from adasampling._patient_files import read_candidates, read_terms
    from adasampling._spelling import spelt_as

    files.check_outputs(output, _io.TABLE_SUFFIXES)
    ranking_outputs.check_extra_outputs(report)
    genes, notes = None, list[str]()
    with files.unflagged(), spelt_as({"column": "--candidates-column", "sample": "--sample"}):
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
    ranking_outputs.show_rankings({None: ranking}, "Candidate genes for a patient", report, None, notes)
    table = ranking.table.groupby("disease_gene").head(top) if top else ranking.table
    if output is None and sys.stdout.isatty():
        show_lists(ranking, table, is_whole=not top and len(table) > _SHOWN_IN_FULL)
    else:
        _io.write_table(table, output)
