from pathlib import Path
from typing import Annotated

import typer

import fixmine
from fixmine.cli.options import Dataset, Json
from fixmine.cli.output import say, say_json
from fixmine.cli.summaries import export_lines


def export(
    dataset: Dataset,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="PATH", help="A .jsonl, .parquet or .csv file.")],
    layout: Annotated[str, typer.Option(metavar="NAME", help="pairs, or functions for every function.")] = "pairs",
    policy: Annotated[str, typer.Option(metavar="NAME", help="default, primevul or all-changed.")] = "default",
    label: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this label. [default for pairs: vulnerable]"),
    ] = None,
    language: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this language.")] = None,
    cwe: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this CWE.")] = None,
    as_json: Json = False,
) -> None:
    """Write the vulnerable functions with their fixes to a file.

    A filter may be repeated, or list several values with commas.
    """
    report = fixmine.export(
        dataset,
        output,
        layout=layout,
        policy=policy,
        labels=label or (),
        languages=language or (),
        cwes=cwe or (),
    )
    if as_json:
        say_json(report)
    else:
        say(*export_lines(report))
