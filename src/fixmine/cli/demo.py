import shlex
from pathlib import Path
from typing import Annotated

import typer

import fixmine
from fixmine.cli.options import Json
from fixmine.cli.output import say, say_json
from fixmine.cli.summaries import build_lines, export_lines


def demo(
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FOLDER", help="Where the example and its results go.")
    ] = Path("fixmine-demo"),
    as_json: Json = False,
) -> None:
    """Build, show and export a small built-in example, offline."""
    report = fixmine.demo(output)
    if as_json:
        say_json(report)
        return
    from fixmine.cli.pages import print_page

    def step(*words: str) -> None:
        say(f"$ fixmine {shlex.join(words)}", "")

    dataset = report.build.dataset
    step("build", report.advisories, "-o", dataset, "--clones", report.clones, "--offline")
    say(*build_lines(report.build), "")
    step("show", dataset, report.example.function.id)
    print_page(report.example)
    say("")
    step("export", dataset, "-o", report.export.path)
    say(*export_lines(report.export))
