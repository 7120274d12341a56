"""How a command reports warnings and failures."""

import errno
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click

from adasampling._cli.repeats import refuse_repeats
from adasampling._spelling import spelt_as
from adasampling.errors import AdaSamplingError

_INTERRUPTED, _TERMINATED = 130, 143


class Commands(click.Group):
    """Turns warnings and expected failures into one line each."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command is not None and not ctx.resilient_parsing:
            refuse_repeats(command, rest)
            ctx.with_resource(spelt_as(_flags_of(command)))
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings(), _unwinding_on_sigterm():
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except AdaSamplingError as error:
            raise click.ClickException(str(error)) from None
        except MemoryError as error:
            raise click.ClickException(f"There is not enough memory. {error}") from None
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            # Python would try again at exit to flush what standard output did not take.
            with suppress(OSError, ValueError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise click.ClickException(f"Cannot write the output: {error.strerror}.") from None
        except KeyboardInterrupt as stop:
            if signal.SIGTERM not in stop.args:
                ctx.exit(_INTERRUPTED)
            click.echo("Error: Stopped by SIGTERM.", err=True)
            ctx.exit(_TERMINATED)


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """A batch system sends SIGTERM at a job's time limit. It unwinds as Ctrl-C does, removing drafts."""

    def stop(*_: object) -> None:
        raise KeyboardInterrupt(signal.SIGTERM)

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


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
