"""The records of a YAML file, with every scalar as a string.

Values are built from libyaml's events. PyYAML's own loader recurses in C, where deep nesting ends in a
segmentation fault, and it puts no bound on what aliases expand to.
"""

from collections.abc import Iterator

import yaml
from yaml.events import (
    AliasEvent,
    CollectionEndEvent,
    CollectionStartEvent,
    Event,
    MappingEndEvent,
    ScalarEvent,
)

from fixmine.errors import UnusableError
from fixmine.sources import limits
from fixmine.sources.fields import FEED_FIELDS

_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_TOO_DEEP = ("too-deep", f"The YAML is nested more than {limits.YAML_NESTING} deep.")


def yaml_records(content: bytes) -> Iterator[tuple[str, object]]:
    """Each record after its position: `#N`, or nothing if it is the only one."""
    limits.require_size(len(content), limits.YAML_BYTES, "The YAML file")
    parser = yaml.CBaseLoader(content.decode("utf-8", "replace"))
    try:
        documents = _documents(iter(parser.get_event, None))
    except (yaml.YAMLError, UnicodeDecodeError) as error:
        cause = getattr(error, "problem", None) or getattr(error, "reason", "unknown error")
        if "nesting depth" in str(cause):  # A recent libyaml has a limit too, and can reach it reading ahead.
            raise UnusableError(*_TOO_DEEP) from None
        mark = getattr(error, "problem_mark", None)
        where = f" on line {mark.line + 1}" if mark else ""
        raise UnusableError("bad-yaml", f"It is not valid YAML{where}: {cause}.") from None
    records = [record for document in documents for record in _unwrapped(document)]
    for number, record in enumerate(records, 1):
        yield f"#{number}" if len(records) > 1 else "", record


def _unwrapped(document: object) -> list[object]:
    lists = map(document.get, FEED_FIELDS) if isinstance(document, dict) else [document]
    return next((it for it in lists if isinstance(it, list)), [] if document is None else [document])


def _documents(events: Iterator[Event]) -> list[object]:
    items: list[object] = []
    parents: list[tuple[list[object], str | None, int]] = []
    anchored: dict[str | None, tuple[object, int]] = {}
    size = 0  # Of the text so far, were its aliases written out.
    value: object
    for event in events:
        if type(event) is ScalarEvent:
            value = None if event.value in _NULLS and not event.style else event.value
            anchor, start = event.anchor, size
            size += len(event.value) + 1
        elif isinstance(event, CollectionStartEvent):
            if len(parents) == limits.YAML_NESTING:
                raise UnusableError(*_TOO_DEEP)
            parents.append((items, event.anchor, size))
            items = []
            size += 1
            continue
        elif isinstance(event, CollectionEndEvent):
            value = _mapping(items) if type(event) is MappingEndEvent else items
            items, anchor, start = parents.pop()
        elif type(event) is AliasEvent:
            if event.anchor not in anchored:
                raise UnusableError("bad-yaml", "It is not valid YAML: an alias has no earlier anchor.")
            value, length = anchored[event.anchor]
            anchor = None
            size += length
            limits.require_size(size, limits.YAML_BYTES, "What the YAML's aliases expand to")
        else:
            continue
        if anchor:
            anchored[anchor] = value, size - start
        items.append(value)
    return items


def _mapping(items: list[object]) -> dict[str, object]:
    mapping = {key: value for key, value in zip(items[::2], items[1::2], strict=True) if isinstance(key, str)}
    inherited = mapping.get("<<")
    return inherited | mapping if isinstance(inherited, dict) else mapping
