"""The command line. Its modules import the scientific libraries only once a command runs."""

import warnings
from typing import Any

import click

from adasampling import __version__
from adasampling._cli.benchmark import benchmark
from adasampling._cli.listings import datasets, plugins
from adasampling._cli.predict import predict
from adasampling._cli.rank import rank
from adasampling._cli.relabel import relabel
from adasampling._cli.wording import for_command_line
from adasampling.errors import AdaSamplingError

_INTERRUPTED = 130


class _Commands(click.Group):
    """Turns warnings and expected failures into one line each."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except AdaSamplingError as error:
            raise click.ClickException(for_command_line(error)) from None
        except MemoryError as error:
            raise click.ClickException(f"There is not enough memory. {error}") from None
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    click.echo(f"Warning: {for_command_line(message)}", err=True)


@click.group(
    cls=_Commands,
    commands=[rank, predict, relabel, benchmark, plugins, datasets],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110, "show_default": True},
)
@click.version_option(__version__, prog_name="adasampling")
def main() -> None:
    """Learn from positive and unlabeled data, and from noisy labels.

    Results go to standard output as TSV, or to the file named by -o. Messages go to standard error.
    """
