"""How lists and digests are written in the dataset."""

import hashlib
from collections.abc import Iterable
from typing import TypeVar

import msgspec

Row = tuple[object, ...]

_Record = TypeVar("_Record", bound=msgspec.Struct)
_encode = msgspec.json.Encoder().encode


def to_json(value: object) -> str:
    return _encode(value).decode()


def from_json(text: str) -> list[str]:
    return msgspec.json.decode(text, type=list[str]) if text != "[]" else []


def convert_rows(rows: Iterable[Row], record: type[_Record]) -> list[_Record]:
    """Rows whose values are in the order of the record's fields."""
    fields = record.__struct_fields__
    return [msgspec.convert(dict(zip(fields, row, strict=True)), record, strict=False) for row in rows]


def digest_of(value: object) -> str:
    return hashlib.sha256(_encode(value)).hexdigest()[:32]
