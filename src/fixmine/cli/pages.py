"""An advisory, a commit or a function on the terminal, with a coloured diff."""

import textwrap
from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.text import Text

from fixmine.cli.output import safe
from fixmine.evidence import names
from fixmine.records import Evidence, Label, Skip
from fixmine.report.showing import AdvisoryReport, CommitReport, FunctionReport, Report
from fixmine.store.views import CommitRow, FunctionRow

_LABEL_STYLES = {Label.VULNERABLE: "bold red", Label.BENIGN: "green", Label.UNCERTAIN: "yellow", None: "dim"}
_IN_THE_VERDICT = (names.SCORER, names.FLAW_LINES, names.FIX_LINES)
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def print_page(report: Report) -> None:
    match report:
        case AdvisoryReport():
            lines = _advisory(report)
        case CommitReport():
            lines = _commit(report)
        case FunctionReport():
            lines = _function(report)
    Console(soft_wrap=True, highlight=False).print(Text("\n").join(lines))


def _advisory(report: AdvisoryReport) -> Iterator[Text]:
    advisory = report.advisory
    yield _text(f"{advisory.id}  {advisory.summary}".rstrip(), "bold")
    if advisory.withdrawn:
        yield _text("This advisory was withdrawn.", "bold yellow")
    yield from _field("Aliases", ", ".join(advisory.aliases))
    yield from _field("Published", advisory.published_at)
    for cwe in report.cwes:
        yield from _field("Weakness", f"{cwe.id}  {cwe.name or ''}")
    score = "" if advisory.cvss_score is None else f"{advisory.cvss_score}  "
    yield from _field("CVSS", advisory.cvss_vector and score + advisory.cvss_vector)
    yield from _skips(report.skipped)
    yield from _paragraph(advisory.description)
    for commit in report.commits:
        yield Text()
        yield from _commit(commit)


def _commit(report: CommitReport) -> Iterator[Text]:
    commit = report.commit
    yield _text(f"Commit {commit.commit_id}", "bold")
    yield from _field("Repository", commit.repo)
    yield from _field("Date", commit.committed_at)
    yield from _field("Advisories", ", ".join(commit.advisories))
    yield from _field("Introduced", commit.introduced_by)
    yield from _evidence(found for found in report.evidence if found.path is None)
    yield from _skips(report.skipped)
    yield from _paragraph(commit.message)
    if report.functions:
        yield Text()
    for function in report.functions:
        yield _label(function.label, 11) + _text(f"{function.id}  {function.change}  {_place(function)}")
        yield _text(f"{'':11}{function.reason}", "dim")
    for file in report.files:
        moved = f" -> {file.path_after}" if file.path_after not in (None, file.path) else ""
        about = ", ".join(filter(None, (file.change, file.role, file.language, file.omitted)))
        yield Text()
        yield _text(f"{file.path}{moved}", "bold") + _text(f"  ({about})  ") + _label(file.label)
        yield from _diff(file.diff or "")


def _function(report: FunctionReport) -> Iterator[Text]:
    function = report.function
    yield _text(_place(function), "bold") + _text(f"  ({function.language}, {function.change})")
    yield from _field("Id", function.id)
    yield from _field("Commit", _headline(report.commit))
    yield from _field("Repository", function.repo)
    for advisory in report.advisories:
        yield from _field("Advisory", "  ".join(filter(None, (advisory.id, *advisory.cwes, advisory.summary))))
    if function.path_after and (function.path_after, function.qualified_name_after) != (
        function.path,
        function.qualified_name,
    ):
        yield from _field("Becomes", f"{function.qualified_name_after} in {function.path_after}")
    kind = f"  (kind {function.kind}, score {function.score:.2f})" if function.score is not None else ""
    yield _text(f"{'Label':<11}", "dim") + _label(function.label) + _text(kind)
    yield from _field("Reason", function.reason)
    yield from _field("Flaw lines", ", ".join(map(str, function.flaw_lines)))
    yield from _field("Fix lines", ", ".join(map(str, function.fix_lines)))
    yield from _evidence(found for found in report.evidence if found.annotator not in _IN_THE_VERDICT)
    yield from _field("Calls", "not computed")
    yield Text()
    if function.leading_comment:
        yield _text(textwrap.indent(function.leading_comment, " "), "dim")
    yield from _diff(report.diff)


def _place(function: FunctionRow) -> str:
    return f"{function.qualified_name}  {function.path}:{function.start_line}-{function.end_line}"


def _headline(commit: CommitRow) -> str:
    subject = commit.message.partition("\n")[0]
    return f"{commit.commit_id[:12]}  {subject}"


def _diff(diff: str) -> Iterator[Text]:
    for line in diff.removesuffix("\n").split("\n") if diff else ():
        yield _text(line, _DIFF_STYLES.get(line[:1], ""))


def _evidence(evidence: Iterable[Evidence]) -> Iterator[Text]:
    for found in evidence:
        yield from _field("Evidence", f"{found.annotator}: {found.detail}")


def _skips(skips: Iterable[Skip]) -> Iterator[Text]:
    for skip in skips:
        what = skip.path or " ".join(filter(None, (skip.repo, skip.commit_id)))
        yield from _field("Skipped", f"{what}  {skip.reason}: {skip.detail}".lstrip())


def _paragraph(text: str) -> Iterator[Text]:
    if text:
        yield Text()
        yield _text(textwrap.indent(safe(text), "    "))


def _field(name: str, value: str | None) -> Iterator[Text]:
    if value:
        yield _text(f"{name:<11}", "dim") + _text(value)


def _label(label: Label | None, width: int = 0) -> Text:
    return _text(f"{label or 'no label':<{width}}", _LABEL_STYLES[label])


def _text(text: str, style: str = "") -> Text:
    return Text.assemble((safe(text), style))
