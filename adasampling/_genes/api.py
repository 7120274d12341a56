"""``prioritize_genes``."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Unpack

import pandas as pd

from adasampling import datasets, evidence
from adasampling._genes.defaults import GAPS, OPTIMISM, RELEASES, add_bundled, described, filled, human_rows
from adasampling._genes.regions import LOCI_NAMED, with_loci, within_regions
from adasampling._genes.species import as_given, id_lists, translated
from adasampling._ids import IdMatcher, hpo, orthologues
from adasampling._ids.terms import resolve_term
from adasampling._messages import counted, first_few, listed, quote
from adasampling._notes import Note
from adasampling._ranking import Options, Ranking, Screen
from adasampling._ranking.api import completed, screen_run
from adasampling._ranking.driver import run_sets
from adasampling._ranking.options import Screening, listed_sources
from adasampling._ranking.ranking_result import ranking_of
from adasampling._ranking.run import Recipe, Run
from adasampling._ranking.screen_result import screen_of
from adasampling._ranking.selection import several
from adasampling._runtime import one_call
from adasampling._spelling import argument
from adasampling._types import FilePath, Rows
from adasampling.errors import AdaSamplingError


@one_call
def prioritize_genes(
    positives: str | Iterable[Hashable] | None = None,
    *,
    phenotype: str | Iterable[str] | None = None,
    region: FilePath | Iterable[FilePath] | None = None,
    species: str | None = None,
    first_time: bool = False,
    other_phenotypes: bool = True,
    **options: Unpack[Options],
) -> Ranking:
    """Rank all human protein-coding genes from a few known ones, on the bundled table and evidence.

    Parameters
    ----------
    positives
        The known genes, by any mix of symbols and Entrez, Ensembl, UniProt and HGNC ids. A single string
        is taken as ``phenotype``.
    phenotype
        A term of the Human Phenotype Ontology, by id, name or synonym, or several. Their genes are known too.
    region
        List only the genes in a stretch of GRCh38, such as ``"chr2:179M-181M"``, in the loci of a BED file,
        or in several of either. All genes are trained on.
    species
        ``"mouse"``, ``"rat"`` or ``"zebrafish"`` if the positives, negatives, candidates and background are
        that animal's genes. They are replaced by their human orthologues. ``"human"`` says that they are not.
    first_time
        List only genes that the ontology ties to no disease.
    other_phenotypes
        Whether a gene's own other phenotypes count for it. The validation leaves them out.
    **options
        Those of `prioritize`, such as ``candidates`` and ``negatives``. ``evidence`` replaces
        ``evidence.human()``, and ``aliases`` replaces ``"hgnc"``. ``pretrained`` replaces
        ``datasets.pretrained()``, which is not used if ``evidence`` lacks one of its sources.

    Returns
    -------
    Ranking
        Its table goes by current symbols, and also has the columns ``name``, ``position``,
        ``disease_gene``, ``diseases`` and ``disease_names``, and with regions ``locus`` and ``locus_rank``.
    """
    if isinstance(positives, str) and phenotype is None:
        positives, phenotype = None, positives
    understood = [resolve_term(text) for text in several(phenotype)]
    terms = list(dict.fromkeys(each.term for each in understood))
    of_terms, remarks = _genes_of_terms(terms)
    arguments: dict[str, Any] = {"aliases": "hgnc", **options, "positives": positives}
    lists = id_lists(arguments)
    of_animal, notes = translated(lists, species)
    arguments |= lists | {role: list(matches.found.values()) for role, matches in of_animal.items()}
    known = _known_genes(arguments.pop("positives"), of_terms)
    notes += [note for each in understood for note in each.notes]
    methods = dict(GAPS)
    if of_animal:
        methods["species"] = f"The given {species} genes stood for their best human orthologues."
    loci = within_regions(region, arguments, notes, methods)
    rows, diseases = human_rows(), hpo.diseases()
    if first_time:
        arguments["candidates"] = _without_disease(rows.index, arguments, diseases, known)
        remarks.append(f"Listed only candidates with no disease in {hpo.RELEASE}.")
        methods["first_time"] = "Only candidates with no known disease were listed."
    arguments.setdefault("other_sets", bool(other_phenotypes))
    remarks += add_bundled(arguments, is_locus=bool(loci))

    run = run_sets(filled(rows), {None: known}, completed(arguments))
    run = as_given(run, of_animal, of_terms)
    about = with_loci(described(rows, diseases), loci, run)
    remarks.append(
        f"Used medians where gnomAD or GTEx lack a value, for {(about['n_missing'] > 0).sum():,} genes."
    )
    cautions = [OPTIMISM] * run.sets[None].validated
    settings = {
        "phenotype": listed([hpo.named(term) for term in terms], len(terms)) or None,
        "region": listed(list(loci), LOCI_NAMED) or None,
        "species": species,
        "first_time": bool(first_time),
        "other_phenotypes": bool(arguments["other_sets"]),
        "releases": RELEASES + f", {orthologues.RELEASE}" * bool(of_animal),
    }
    recipe = Recipe(
        noun="gene",
        known=_origin(run, terms, of_terms),
        methods=methods,
        settings={name: value for name, value in settings.items() if value is not None},
        notes=[*notes, *(Note("recipe", "remark", text) for text in remarks), *cautions],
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
    if "pretrained" not in options:
        arguments["pretrained"] = datasets.pretrained()
    run = screen_run(filled(human_rows()), sets, Screening(min_positives, max_positives), arguments)
    return screen_of(run.adding(Recipe(noun="gene", methods=GAPS, notes=[OPTIMISM])))


def _origin(run: Run, terms: list[str], of_terms: list[str]) -> str:
    if not terms:
        return ""
    known, names = run.rows.ids[run.sets[None].rows], " or ".join(map(hpo.named, terms))
    n_own = len(known.difference(of_terms))
    from_hpo = f"{counted(len(known) - n_own, 'known gene')} for {names}"
    return from_hpo + f" and {n_own:,} more from a list of our own" * bool(n_own)


def _genes_of_terms(terms: list[str]) -> tuple[list[str], list[str]]:
    """Return the genes of any of the terms, and a remark on each term."""
    found, remarks = set[str](), []
    for term in terms:
        if not (genes := hpo.genes_of(term)):
            above = [hpo.named(parent) for parent in hpo.ontology().parents.get(term, [])]
            broader = f" Broader terms: {first_few(above)}." if above else ""
            raise AdaSamplingError(f"{hpo.named(term)} has no genes in {hpo.RELEASE}.{broader}")
        found.update(genes)
        remarks.append(f"{hpo.named(term)} has {counted(len(genes), 'gene')} in {hpo.RELEASE}.")
    return sorted(found), remarks


def _known_genes(positives: Any, of_terms: list[str]) -> Any:
    if not of_terms:
        if positives is None:
            raise AdaSamplingError(f"Give the known genes, or {argument('phenotype')}.")
        return positives
    if positives is not None and not pd.api.types.is_list_like(positives):
        raise AdaSamplingError(
            f"Beside a phenotype, positives must be a list of ids, not {quote(positives)}."
        )
    return [*(() if positives is None else positives), *of_terms]


def _without_disease(
    ids: pd.Index, arguments: dict[str, Any], diseases: dict[str, list[str]], known: Any
) -> list[Any]:
    """Of the user's own candidates, the known genes stay, and so do lost ids, which the ranking reports."""
    if (candidates := arguments.get("candidates")) is None:
        return [gene for gene in ids.tolist() if gene not in diseases]
    if not pd.api.types.is_list_like(candidates):
        raise AdaSamplingError(f"candidates must be a list of ids, not {quote(candidates)}.")
    matcher = IdMatcher(ids, arguments["aliases"])
    matches = matcher.match(candidates)
    known_genes = set(matcher.match(id_lists({"positives": known}).get("positives", [])).found.values())
    kept = [given for given, gene in matches.found.items() if gene not in diseases or gene in known_genes]
    if matches.found and not kept:
        raise AdaSamplingError(
            f"Every candidate already has a disease, so {argument('first_time')} leaves none: "
            f"{first_few(matches.found.values())}."
        )
    return [*kept, *matches.unmatched]
