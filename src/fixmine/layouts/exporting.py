"""Choosing the rows of an export."""

from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct, inspect, structs

from fixmine.errors import UsageError
from fixmine.labels.findings import Policy
from fixmine.labels.policies import judge, policy_named
from fixmine.layouts import writers
from fixmine.layouts.table import Layout, layout_named
from fixmine.paths import StrPath, user_path
from fixmine.records import Change, Label
from fixmine.store import labels as stored
from fixmine.store import views
from fixmine.store.database import Database, reading
from fixmine.store.views import FunctionRow
from fixmine.syntax.languages import SUFFIXES


class _AboutTheCommit(Struct, frozen=True):
    advisories: list[str]
    cwes: list[str]
    committed_at: str | None


class ExportReport(Struct, frozen=True):
    """`dropped` counts, by reason, the functions that the layout could have held."""

    path: str
    layout: str
    policy: str
    kept: int
    dropped: dict[str, int]


def export(
    dataset: StrPath,
    output: StrPath,
    *,
    layout: str = "pairs",
    policy: str = "default",
    labels: str | Iterable[str] = (),
    languages: str | Iterable[str] = (),
    cwes: str | Iterable[str] = (),
) -> ExportReport:
    """Write functions to `output`, as JSONL, Parquet or CSV by its suffix, oldest commit first.

    By default these are the vulnerable functions with their fixes. A policy other than the default is
    computed on the fly; the dataset is never changed.
    """
    source, target = user_path(dataset), user_path(output)
    writer, chosen_layout = writers.writer_for(target), layout_named(layout)
    selection = _Selection(
        chosen_layout,
        None if policy == "default" else policy_named(policy),
        _chosen("label", labels, Label) or set(chosen_layout.labels),
        _chosen("language", languages, SUFFIXES),
        {_cwe(name) for name in _names(cwes)},
    )
    with reading(source) as db:
        if target.exists() and target.samefile(source):
            raise UsageError(f"{target} is the dataset itself. Name another file for the export.")
        writers.write(target, writer, _columns(), selection.records(db))
    return ExportReport(str(target), layout, policy, selection.kept, dict(selection.dropped.most_common()))


class _Selection:
    def __init__(
        self, layout: Layout, policy: Policy | None, labels: set[str], languages: set[str], cwes: set[str]
    ) -> None:
        self._layout, self._policy = layout, policy
        self._labels, self._languages, self._cwes = labels, languages, cwes
        self.kept = 0
        self.dropped: Counter[str] = Counter()

    def records(self, db: Database) -> Iterator[writers.Record]:
        for commit in views.commits(db):
            cwes = dict.fromkeys(cwe for name in commit.advisories for cwe in views.advisory(db, name).cwes)
            about = structs.asdict(_AboutTheCommit(commit.advisories, list(cwes), commit.committed_at))
            for function in self._functions(db, commit.commit_id):
                if reason := self._why_not(function, cwes):
                    self.dropped[reason] += 1
                else:
                    self.kept += 1
                    yield msgspec.to_builtins(function) | about

    def _functions(self, db: Database, commit_id: str) -> list[FunctionRow]:
        functions = views.functions_of(db, commit_id, Change.UNCHANGED in self._layout.changes)
        functions = [f for f in functions if f.change in self._layout.changes or f.change is Change.REMOVED]
        if self._policy is None:
            return functions
        verdicts = judge(
            stored.facts(db, commit_id, stored.stored_grounds(db, commit_id), with_derived=True), self._policy
        )
        return [
            structs.replace(f, **structs.asdict(verdicts.functions.get(f.id, verdicts.unchanged))) for f in functions
        ]

    def _why_not(self, function: FunctionRow, cwes: Iterable[str]) -> str | None:
        if self._labels and function.label not in self._labels:
            return f"labelled {function.label}" if function.label else "with no label"
        if function.change not in self._layout.changes:
            return "removed by the fix, so without a fixed version"
        if self._languages and function.language not in self._languages:
            return "in another language"
        if self._cwes and self._cwes.isdisjoint(cwes):
            return "of another CWE"
        return None


def _columns() -> writers.Columns:
    records = inspect.multi_type_info([FunctionRow, _AboutTheCommit])
    return {
        field.name: field.type
        for record in records
        if isinstance(record, inspect.StructType)
        for field in record.fields
    }


def _names(values: str | Iterable[str]) -> list[str]:
    joined = values if isinstance(values, str) else ",".join(values)
    return [name.strip().lower() for name in joined.split(",") if name.strip()]


def _chosen(what: str, values: str | Iterable[str], known: Iterable[str]) -> set[str]:
    names = set(_names(values))
    if unknown := names.difference(known):
        raise UsageError(f"There is no {what} {min(unknown)!r}. Choose from: {', '.join(known)}.")
    return names


def _cwe(name: str) -> str:
    number = name.removeprefix("cwe").lstrip("- ")
    if not (number.isascii() and number.isdigit()):
        raise UsageError(f"{name!r} is not a CWE. Write it as CWE-79 or 79.")
    return f"CWE-{number.lstrip('0')}"
