"""``adasampling kinases``."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options
from adasampling._cli.options import COUNT, given
from adasampling._cli.running import running

_SHOWN_ON_A_TERMINAL = 15
_OF_ASSIGNMENT = ("profiles", "kinases", "min_positives", "equal_priors", "cv", "random_state")


@click.command(short_help="Score every phosphosite for every kinase, with validation.")
@options.substrate_options
@click.option("--kinase", "kinases", metavar="NAME", multiple=True, help="Report only this kinase.")
@click.option("--min-positives", type=COUNT, default=5, help="Skip a kinase with fewer usable substrates.")
@click.option("--profiles/--no-profiles", default=True, help="Use the measurements, besides the motifs.")
@click.option("--equal-priors", is_flag=True, help="Do not favour kinases with many known substrates.")
@options.cv_option
@click.option("--top", type=COUNT, help="List this many candidates of each kinase, instead of every site.")
@options.screen_output_options
@options.site_options
@options.seed_option
@options.running_options
def kinases(sites: Path, top: int | None, **flags: Any) -> None:
    """Give each site of SITES its best kinase and the runner-up, and say how far to trust each kinase.

    SITES comes from MaxQuant, Spectronaut, DIA-NN, FragPipe, Proteome Discoverer or Perseus, or is a plain
    table. Scores compare between kinases, and are not probabilities.
    """
    from adasampling._cli import outputs, ranking_outputs, site_inputs
    from adasampling._spelling import argument, spelt_as

    outputs.check()
    arguments = given(**{name: flags.pop(name) for name in _OF_ASSIGNMENT})
    table, pairs = site_inputs.read(sites, flags)
    with running() as where, spelt_as({"sequences": argument("window_column")}):
        result = ada.assign_kinases(table, pairs, **arguments | where)

    ranking_outputs.show_screen(result, f"Kinases of {sites.name}")
    if top:
        outputs.write(result.top(top).set_index("set"))
        return
    best = result.best.assign(
        known=result.positives.groupby("id")["set"].agg(", ".join), window=table["window"]
    )
    if outputs.is_terminal() and len(best) > _SHOWN_ON_A_TERMINAL:
        click.echo(
            f"The {_SHOWN_ON_A_TERMINAL} highest scores follow. For every site, add -o FILE.", err=True
        )
        best = best.nlargest(_SHOWN_ON_A_TERMINAL, "score").drop(columns="window")
    outputs.write(best)
