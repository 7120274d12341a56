"""The command line. Its modules import the scientific libraries only once a command runs."""

import click

from adasampling import __version__
from adasampling._cli.activity import activity
from adasampling._cli.apply import apply
from adasampling._cli.benchmark import benchmark
from adasampling._cli.failures import Commands
from adasampling._cli.genes import genes
from adasampling._cli.kinases import kinases
from adasampling._cli.listings import datasets, plugins
from adasampling._cli.patient import patient
from adasampling._cli.predict import predict
from adasampling._cli.pretrain import pretrain
from adasampling._cli.rank import rank
from adasampling._cli.relabel import relabel
from adasampling._cli.screen import screen


@click.group(
    cls=Commands,
    commands=[
        genes,
        patient,
        rank,
        screen,
        pretrain,
        kinases,
        activity,
        relabel,
        apply,
        predict,
        benchmark,
        plugins,
        datasets,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110, "show_default": True},
)
@click.version_option(__version__, prog_name="adasampling")
def main() -> None:
    """Learn from positive and unlabeled data, and from noisy labels.

    Results go to standard output as TSV, or to the file named by -o. Messages go to standard error.
    """
