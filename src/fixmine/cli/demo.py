import shlex

import click

import fixmine
from fixmine.cli import options
from fixmine.cli.output import say, say_json
from fixmine.cli.summaries import build_lines, export_lines


@click.command(short_help="Build, show and export a small built-in example, offline.")
@click.option("-o", "--output", metavar="FOLDER", default="fixmine-demo", show_default=True, help="For its files.")
@options.as_json
def demo(output: str, as_json: bool) -> None:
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
