"""How lists and digests are written in the dataset."""

import hashlib

import msgspec

Row = tuple[object, ...]

_encode = msgspec.json.Encoder().encode


def to_json(value: object) -> str:
    return _encode(value).decode()


def from_json(text: str) -> list[str]:
    return msgspec.json.decode(text, type=list[str]) if text != "[]" else []


def digest_of(value: object) -> str:
    return hashlib.sha256(_encode(value)).hexdigest()[:32]
