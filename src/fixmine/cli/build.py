from pathlib import Path
from typing import Annotated

import typer

import fixmine
from fixmine.cli.options import Clones, Jobs, Json, Offline
from fixmine.cli.output import say, say_json, tell
from fixmine.cli.progress import progress_display
from fixmine.cli.summaries import build_lines


def build(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...", help="Advisory files, folders or archives; tables of commits; commit URLs."
        ),
    ],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="DATASET", help="The dataset file.")],
    jobs: Jobs = None,
    offline: Offline = False,
    clones: Clones = None,
    as_json: Json = False,
) -> None:
    """Create or update a dataset of labelled changes.

    Run it again to add what is new, or to go on after an interruption.
    """
    try:
        with progress_display() as progress:
            report = fixmine.build(sources, output, jobs=jobs, offline=offline, clones=clones, progress=progress)
    except KeyboardInterrupt:
        tell("Interrupted. What was stored is safe; run the same command again to go on.")
        raise typer.Exit(130) from None
    for skip in report.useless_sources:
        tell(f"Warning: nothing came of {skip.source}: {skip.detail}")
    if as_json:
        say_json(report)
    else:
        say(*build_lines(report))
