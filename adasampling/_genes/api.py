"""``prioritize_genes``."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any, Unpack

import pandas as pd

from adasampling import evidence
from adasampling._genes.defaults import OPTIMISM, filled, human_rows
from adasampling._genes.regions import genes_in, positions
from adasampling._ids import IdMatcher, hgnc, hpo
from adasampling._io.gene_sets import under_names
from adasampling._messages import counted, first_few, quote
from adasampling._ranking import Ranking, prioritize
from adasampling._ranking.options import Options, RankingArguments
from adasampling._runtime import one_call
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

_LARGEST_PHENOTYPE = 2000
_UNJUDGED = (
    "Cross-validation cannot judge other phenotypes, and is far too kind to them: they come from the same "
    "disease record as a gene's label. They say nothing of a gene that has no disease yet."
)


@one_call
def prioritize_genes(
    positives: str | Iterable[Hashable] | None = None,
    *,
    phenotype: str | None = None,
    region: str | None = None,
    first_time: bool = False,
    other_phenotypes: bool = False,
    **options: Unpack[RankingArguments],
) -> Ranking:
    """Rank all human protein-coding genes from a few known ones, on the bundled table and evidence.

    Parameters
    ----------
    positives
        The known genes, by any mix of symbols and Entrez, Ensembl, UniProt and HGNC ids. A single string
        is taken as ``phenotype``.
    phenotype
        A term of the Human Phenotype Ontology, by id or name. Its genes are known too.
    region
        List only the genes in a stretch of GRCh38, such as ``"chr2:179M-181M"``. All are trained on.
    first_time
        List only genes that the ontology ties to no disease.
    other_phenotypes
        Add each gene's other phenotypes to the evidence. Cross-validation cannot judge them.
    **options
        Those of `prioritize`, such as ``candidates`` and ``negatives``. ``evidence`` replaces
        ``evidence.human()``, and ``aliases`` replaces ``"hgnc"``.

    Returns
    -------
    Ranking
        Its table goes by current symbols, and also has the columns ``name``, ``position``, ``disease_gene``
        and ``diseases``.
    """
    if isinstance(positives, str) and phenotype is None:
        positives, phenotype = None, positives
    term = None if phenotype is None else hpo.find_term(phenotype)
    known, notes = _known_genes(positives, term)
    arguments: dict[str, Any] = {"aliases": "hgnc", **options}
    if region is not None:
        if options.get("candidates") is not None:
            raise AdaSamplingError(f"Give either {argument('candidates')} or {argument('region')}.")
        arguments["candidates"] = genes_in(region)
        notes.append(_region_note(region, len(arguments["candidates"])))
    rows, diseases = human_rows(), hpo.diseases()
    if first_time:
        arguments["candidates"] = _without_disease(rows.index, arguments, diseases)
        notes.append(f"Listed only genes with no disease in {hpo.RELEASE}.")
    if "evidence" not in options:
        arguments["evidence"] = evidence.human()
    if other_phenotypes:
        arguments["evidence"] = [*Options(evidence=arguments["evidence"]).sources, _other_phenotypes(term)]

    ranking = prioritize(filled(rows), known, **arguments)
    n_missing = rows.isna().sum(axis=1)
    notes.append(f"Used medians where gnomAD or GTEx lack a value, for {(n_missing > 0).sum():,} genes.")
    cautions = [OPTIMISM] * (not ranking.validation.empty) + [_UNJUDGED] * bool(other_phenotypes)
    recipe = {
        "phenotype": term and _named(term),
        "region": region,
        "first_time": bool(first_time),
        "other_phenotypes": bool(other_phenotypes),
        "releases": f"gnomAD 2.1, GTEx v7, {hgnc.RELEASE}, {hpo.RELEASE}",
    }
    return replace(
        ranking,
        table=_described(ranking.table, n_missing, diseases),
        notes=[*notes, *ranking.notes],
        cautions=[*ranking.cautions, *cautions],
        settings=ranking.settings | {name: value for name, value in recipe.items() if value is not None},
    )


def _known_genes(positives: Any, term: str | None) -> tuple[Any, list[str]]:
    if term is None:
        if positives is None:
            raise AdaSamplingError(f"Give the known genes, or {argument('phenotype')}.")
        return positives, []
    if positives is not None and not pd.api.types.is_list_like(positives):
        raise AdaSamplingError(
            f"Beside a phenotype, positives must be a list of ids, not {quote(positives)}."
        )
    if not (genes := hpo.genes_of(term)):
        above = [_named(parent) for parent in hpo.ontology().parents.get(term, [])]
        broader = f" Broader terms: {first_few(above)}." if above else ""
        raise AdaSamplingError(f"{_named(term)} has no genes in {hpo.RELEASE}.{broader}")
    note = f"{_named(term)} has {counted(len(genes), 'gene')} in {hpo.RELEASE}."
    return [*(() if positives is None else positives), *genes], [note]


def _named(term: str) -> str:
    return f"{hpo.ontology().names[term]} ({term})"


def _region_note(region: str, n_genes: int) -> str:
    table = hgnc.gene_table()
    n_unplaced = (table["coding"] & (table["chrom"] == "")).sum()
    return (
        f"{region} on GRCh38 holds {counted(n_genes, 'protein-coding gene')}. "
        f"No region finds the {n_unplaced:,} genes that have no position in the bundled table."
    )


def _without_disease(ids: pd.Index, arguments: dict[str, Any], diseases: dict[str, list[str]]) -> list[Any]:
    """Candidates that match no gene stay, so that the ranking reports them."""
    candidates = ids if arguments.get("candidates") is None else arguments["candidates"]
    if not pd.api.types.is_list_like(candidates):
        raise AdaSamplingError(f"candidates must be a list of ids, not {quote(candidates)}.")
    matches = IdMatcher(ids, arguments["aliases"]).match(candidates)
    kept = [given for given, gene in matches.found.items() if gene not in diseases]
    if matches.found and not kept:
        raise AdaSamplingError(
            f"Every candidate already has a disease, so {argument('first_time')} leaves none: "
            f"{first_few(matches.found.values())}."
        )
    return [*kept, *matches.unmatched]


def _other_phenotypes(term: str | None) -> "evidence.Annotations":
    """The terms above and below the phenotype hold its own genes, and would hand over the answer."""
    ontology = hpo.ontology()
    below, above = (ontology.below(term), ontology.above(term)) if term else (set(), set())
    sets = {
        other: genes
        for other, genes in hpo.genes_by_term(without=below).items()
        if other not in above and 1 < len(genes) <= _LARGEST_PHENOTYPE
    }
    return evidence.Annotations(under_names(sets, ontology.names), name="phenotypes", release=hpo.RELEASE)


def _described(table: pd.DataFrame, n_missing: pd.Series, diseases: dict[str, list[str]]) -> pd.DataFrame:
    genes, names = table.index, hgnc.gene_table().set_index("symbol")["name"]
    return table.drop(columns="symbol", errors="ignore").assign(
        n_missing=n_missing.reindex(genes).to_numpy(),
        name=names.reindex(genes).to_numpy(),
        position=positions().reindex(genes, fill_value="").to_numpy(),
        disease_gene=genes.isin(list(diseases)),
        diseases=[" ".join(diseases.get(gene, ())) for gene in genes],
    )
