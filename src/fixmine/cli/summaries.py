"""The summaries of a dataset, a build and an export, as lines of text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fixmine.cli.output import counted, listed

if TYPE_CHECKING:
    from fixmine import BuildReport, ExportReport, Summary


def dataset_lines(summary: Summary) -> list[str]:
    advisories = {"with a commit": summary.advisories_with_commits, "withdrawn": summary.advisories_withdrawn}
    repositories = counted(summary.repositories, "repository", "repositories")
    rows = {
        "Advisories": (summary.advisories, listed(advisories)),
        "Commits": (summary.commits, f"in {repositories}, changing {counted(summary.files, 'file')}"),
        "Functions": (sum(summary.functions.values()), listed(summary.functions)),
        "Labels": (
            sum(summary.labels.values()),
            f"on modified and removed functions: {listed(summary.labels)}",
        ),
        "Pairs": (sum(summary.pairs.values()), f"vulnerable with a fix: {listed(summary.pairs)}"),
        "Skipped": (
            sum(summary.skipped.values()),
            "listed in the view `skipped`; by reason, with an example:",
        ),
    }
    lines = [f"{name:<10} {count:>9,}  {about if count else ''}".rstrip() for name, (count, about) in rows.items()]
    for reason, count in summary.skipped.items():
        lines.append(f"{count:>20,}  {reason}: {summary.skip_examples[reason].detail}")
    return lines


def build_lines(report: BuildReport) -> list[str]:
    changes = {
        "Advisories": {
            "new": report.advisories_new,
            "changed": report.advisories_changed,
            "withdrawn": report.advisories_withdrawn,
        },
        "Commits": {
            "new": report.commits_new,
            "extracted again": report.commits_extracted_again,
            "relabelled": report.commits_relabelled,
        },
        "Labels": report.labels_moved,
    }
    changed = " ".join(f"{name}: {listed(counts)}." for name, counts in changes.items() if any(counts.values()))
    headline = f"Built {report.dataset}. {changed}" if changed else f"{report.dataset} is up to date: nothing new."
    return [headline, "", *dataset_lines(report.summary)]


def export_lines(report: ExportReport) -> list[str]:
    kept = counted(report.kept, "pair" if report.layout == "pairs" else "function")
    lines = [f"Wrote {kept} to {report.path}, by the policy {report.policy}."]
    if report.dropped:
        lines.append(f"Dropped {sum(report.dropped.values()):,}: {listed(report.dropped)}.")
    return lines
