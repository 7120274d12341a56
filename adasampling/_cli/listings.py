"""``adasampling plugins`` and ``adasampling datasets``."""

import click

import adasampling as ada
from adasampling._registry.discovery import offers


@click.command()
def plugins() -> None:
    """List the installed classifiers, without importing them."""
    click.echo("name\tdistribution\tversion\ttarget")
    for offer in offers():
        click.echo(f"{offer.name}\t{offer.distribution}\t{offer.version}\t{offer.target}")


@click.command()
@click.argument("name", required=False)
def datasets(name: str | None) -> None:
    """List the bundled files, or print the path of one."""
    click.echo("\n".join(ada.datasets.files()) if name is None else ada.datasets.path(name))
