"""``prioritize_genes``."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Unpack

import pandas as pd

from adasampling import evidence
from adasampling._genes.defaults import OPTIMISM, filled, human_rows
from adasampling._genes.regions import genes_in, positions
from adasampling._ids import IdMatcher, hgnc, hpo
from adasampling._io.gene_sets import under_names
from adasampling._messages import counted, first_few, quote
from adasampling._notes import Note
from adasampling._ranking import Options, Ranking, Screen
from adasampling._ranking.api import completed, screen_run
from adasampling._ranking.driver import run_sets
from adasampling._ranking.options import Screening, listed_sources
from adasampling._ranking.ranking_result import ranking_of
from adasampling._ranking.run import Recipe, Run
from adasampling._ranking.screen_result import screen_of
from adasampling._runtime import one_call
from adasampling._spelling import argument
from adasampling._types import Rows
from adasampling.errors import AdaSamplingError

_LARGEST_PHENOTYPE = 2000
_GAPS = {"gaps": "Values that gnomAD or GTEx lack were filled with the column's median."}
_UNJUDGED = Note(
    "recipe",
    "caution",
    "Cross-validation cannot judge other phenotypes, and is far too kind to them: they come from the same "
    "disease record as a gene's label. They say nothing of a gene that has no disease yet.",
)


@one_call
def prioritize_genes(
    positives: str | Iterable[Hashable] | None = None,
    *,
    phenotype: str | None = None,
    region: str | None = None,
    first_time: bool = False,
    other_phenotypes: bool = False,
    **options: Unpack[Options],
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
    known, remarks = _known_genes(positives, term)
    arguments: dict[str, Any] = {"aliases": "hgnc", **options}
    methods = dict(_GAPS)
    if region is not None:
        if options.get("candidates") is not None:
            raise AdaSamplingError(f"Give either {argument('candidates')} or {argument('region')}.")
        arguments["candidates"] = genes_in(region)
        remarks.append(_region_note(region, len(arguments["candidates"])))
        methods["region"] = f"Only genes in {region} (GRCh38) were listed."
    rows, diseases = human_rows(), hpo.diseases()
    if first_time:
        arguments["candidates"] = _without_disease(rows.index, arguments, diseases)
        remarks.append(f"Listed only genes with no disease in {hpo.RELEASE}.")
        methods["first_time"] = "Only genes with no known disease were listed."
    if "evidence" not in options:
        arguments["evidence"] = evidence.human()
    if other_phenotypes:
        arguments["evidence"] = [*listed_sources(arguments["evidence"]), _other_phenotypes(term)]

    run = run_sets(filled(rows), {None: known}, completed(arguments))
    about = _described(rows, diseases)
    remarks.append(
        f"Used medians where gnomAD or GTEx lack a value, for {(about['n_missing'] > 0).sum():,} genes."
    )
    cautions = [OPTIMISM] * run.sets[None].validated + [_UNJUDGED] * bool(other_phenotypes)
    settings = {
        "phenotype": term and _named(term),
        "region": region,
        "first_time": bool(first_time),
        "other_phenotypes": bool(other_phenotypes),
        "releases": f"gnomAD 2.1, GTEx v7, {hgnc.RELEASE}, {hpo.RELEASE}",
    }
    recipe = Recipe(
        noun="gene",
        known=_origin(run, term),
        methods=methods,
        settings={name: value for name, value in settings.items() if value is not None},
        notes=[*(Note("recipe", "remark", text) for text in remarks), *cautions],
        row_columns=about,
        division=("disease_gene", "has a disease", "first-time"),
    )
    return ranking_of(run.adding(recipe))


@one_call
def screen_genes(
    sets: Mapping[Any, Rows],
    min_positives: int = 5,
    max_positives: int | None = None,
    **options: Unpack[Options],
) -> Screen:
    """Screen all human genes. ``evidence`` is added to the bundled sources."""
    sources = [*evidence.human(), *listed_sources(options.get("evidence"))]
    arguments: Options = {"aliases": "hgnc", **options, "evidence": sources}
    run = screen_run(filled(human_rows()), sets, Screening(min_positives, max_positives), arguments)
    return screen_of(run.adding(Recipe(noun="gene", methods=_GAPS, notes=[OPTIMISM])))


def _origin(run: Run, term: str | None) -> str:
    if term is None:
        return ""
    known = run.rows.ids[run.sets[None].rows]
    n_own = len(known.difference(hpo.genes_of(term)))
    of_the_term = f"{counted(len(known) - n_own, 'known gene')} for {_named(term)}"
    return of_the_term + f" and {n_own:,} more from a list of our own" * bool(n_own)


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


def _described(rows: pd.DataFrame, diseases: dict[str, list[str]]) -> pd.DataFrame:
    genes = rows.index
    columns = {
        "n_missing": rows.isna().sum(axis=1),
        "name": hgnc.gene_table().set_index("symbol")["name"].reindex(genes),
        "position": positions().reindex(genes, fill_value=""),
        "disease_gene": genes.isin(list(diseases)),
        "diseases": [" ".join(diseases.get(gene, ())) for gene in genes],
    }
    return pd.DataFrame(columns, genes)
