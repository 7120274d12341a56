"""How a command reports warnings and failures."""

import warnings
from typing import Any

import click

from adasampling._spelling import spelt_as
from adasampling.errors import AdaSamplingError

_INTERRUPTED = 130


class Commands(click.Group):
    """Turns warnings and expected failures into one line each."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command is not None:
            ctx.with_resource(spelt_as(_flags_of(command)))
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except AdaSamplingError as error:
            raise click.ClickException(str(error)) from None
        except MemoryError as error:
            raise click.ClickException(f"There is not enough memory. {error}") from None
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)


def _flags_of(command: click.Command) -> dict[str, str]:
    """A parameter is named as the argument that it feeds, so its name leads to its flag."""
    return {
        str(parameter.name): max(parameter.opts, key=len)
        if isinstance(parameter, click.Option)
        else parameter.human_readable_name
        for parameter in command.params
    }


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    click.echo(f"Warning: {message}", err=True)
