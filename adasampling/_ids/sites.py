"""The ids of phosphosites: a protein, a position and perhaps a residue."""

from collections.abc import Hashable, Iterable

from adasampling._ids.spelling import trimmed
from adasampling._io.sites.names import Site, parse_site
from adasampling._messages import first_few
from adasampling.errors import AdaSamplingError


def site_proteins(ids: Iterable[Hashable]) -> list[str]:
    """Return the protein of each site id, such as ``AKT1S1`` for ``AKT1S1;T318;``, for use as ``groups``."""
    sites = [(given, site_of(given)) for given in ids]
    if others := [given for given, site in sites if site is None]:
        raise AdaSamplingError(f"These ids do not name a protein and a site: {first_few(others)}.")
    return [site.protein.upper() for _, site in sites if site]


def site_of(given: Hashable) -> Site | None:
    return parse_site(trimmed(given))


def site_key(given: Hashable) -> tuple[str, int] | None:
    return (site.protein.upper(), site.position) if (site := site_of(given)) else None


def residue_of(given: Hashable) -> str:
    return site.residue if (site := site_of(given)) else ""
