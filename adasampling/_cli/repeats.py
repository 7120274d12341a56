"""Refuse a flag that is given twice with different values, of which click would keep only the last."""

import click


def refuse_repeats(command: click.Command, words: list[str]) -> None:
    """Parse the words for a twin of the command whose options keep every value."""
    options = [parameter for parameter in command.params if isinstance(parameter, click.Option)]
    twins: list[click.Parameter] = []
    for at, option in enumerate(options):
        if option.is_flag or option.count:
            twins.append(click.Option([*option.opts, f"given_{at}"], count=True))
            if option.secondary_opts:
                twins.append(click.Option([*option.secondary_opts, f"denied_{at}"], count=True))
        else:
            twins.append(click.Option([*option.opts, f"given_{at}"], multiple=True, nargs=option.nargs))
    twin = click.Command(command.name, params=twins, add_help_option=False)
    seen = twin.make_context(None, list(words), resilient_parsing=True, ignore_unknown_options=True).params
    for at, option in enumerate(options):
        flag, given = max(option.opts, key=len), seen.get(f"given_{at}")
        if given and seen.get(f"denied_{at}"):
            raise click.UsageError(f"Give either {flag} or {option.secondary_opts[0]}.")
        if isinstance(given, tuple) and not option.multiple and len(values := dict.fromkeys(given)) > 1:
            raise click.UsageError(
                f"{flag} takes one value, but was given {' and '.join(map(repr, values))}."
            )
