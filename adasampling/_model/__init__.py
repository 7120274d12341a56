"""What every fitted model shares: how it reads a query, and how it is saved."""

from adasampling._model.base import Model, member_records, members_from
from adasampling._model.file import read_model

__all__ = ["Model", "member_records", "members_from", "read_model"]
