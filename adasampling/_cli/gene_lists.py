"""The genes of a ranking as a terminal shows them. The table is too wide, so each gets a few lines."""

import shutil
import textwrap
from typing import Any

import click

import adasampling as ada
from adasampling._display import telling_decimals

_SHOWN_OF_A_LIST = 10
_DISEASES_NAMED = 2
_NARROWEST = 20
_INDENT = " " * 7


def show_lists(ranking: ada.Ranking, table: Any, is_whole: bool, top: int | None = None) -> None:
    """Show the rows of ``table``, or if it ``is_whole`` the best candidates of each list."""
    is_negative = table.get("negative", False) & ~table["known"]
    candidates = table[~(table["known"] | is_negative)]
    most = (top or _SHOWN_OF_A_LIST) if is_whole else None
    is_patient = "best_disease" in table
    lists = {
        "Known disease genes": candidates[candidates["disease_gene"]][: most if is_patient else 0],
        "Known genes among your candidates": table[table["known"]][: 0 if is_whole else None],
        "Genes with no disease yet": candidates[~candidates["disease_gene"]][:most],
        "Genes with a disease already": candidates[candidates["disease_gene"]][: 0 if is_patient else most],
        "Known negatives among your candidates": table[is_negative][: 0 if is_whole else None],
    }
    decimals = max(telling_decimals(genes["score"], 3) for genes in lists.values())
    for heading, genes in lists.items():
        if len(genes):
            click.secho(f"\n{heading}", bold=True)
            for (gene, row), why in zip(genes.iterrows(), _reasons(ranking, genes), strict=True):
                _show_gene(gene, row, why, decimals)
    click.echo("\nFor the whole table, add -o genes.xlsx or -o genes.tsv.", err=True)


def _reasons(ranking: ada.Ranking, genes: Any) -> list[str]:
    """The table explains only its best rows, and the best genes with no disease may lie below those."""
    reasons, explainer = genes["why"].copy(), ranking._explainer
    if explainer is not None and (is_blank := reasons == "").any():
        reasons[is_blank] = explainer.explain(explainer.ids.get_indexer(genes.index[is_blank])).why
    return reasons.tolist()


def _show_gene(gene: str, row: Any, why: str, decimals: int) -> None:
    standing = [f"rank {row['locus_rank']:,} in {row['locus'].partition('; ')[0]}"] if "locus" in row else []
    standing += [f"rank {row['overall_rank']:,} of all genes"] if "overall_rank" in row else []
    line = f"\n{row['rank']:>5}  {gene}  {row['score']:.{decimals}f}  {row['name']}"
    click.echo(line + (f" ({'; '.join(standing)})" if standing else ""))
    names = row["disease_names"].split("; ")
    if len(names) > _DISEASES_NAMED:
        names[_DISEASES_NAMED:] = [f"and {len(names) - _DISEASES_NAMED} more"]
    diseases = row["disease_names"] and f"Diseases: {'; '.join(names)}"
    texts = [diseases, why]
    if row.get("best_disease"):
        matching, conflicting = row["matching_terms"], row["conflicting_terms"]
        texts = [
            f"{row['best_disease']} ({row['best_disease_id']})",
            row["next_disease"] and f"Next best: {row['next_disease']}",
            f"Matches: {matching}" if matching else f"No term matches. Otherwise: {why}",
            conflicting and f"Usual in it, but excluded: {conflicting}",
        ]
    elif row.get("similar_genes"):
        texts = [f"Resembles {row['similar_genes']}", why]
    width = shutil.get_terminal_size().columns
    for text in filter(None, texts):
        lines = textwrap.fill(text, max(width - len(_INDENT), _NARROWEST), break_on_hyphens=False)
        click.echo(textwrap.indent(lines, _INDENT))
