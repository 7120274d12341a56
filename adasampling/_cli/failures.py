"""How a command reports warnings and failures."""

import warnings
from typing import Any

import click

from adasampling._cli.wording import for_command_line
from adasampling.errors import AdaSamplingError

_INTERRUPTED = 130


class Commands(click.Group):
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
