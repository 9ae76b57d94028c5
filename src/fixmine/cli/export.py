import click

import fixmine
from fixmine.cli import options
from fixmine.cli.output import say, say_json
from fixmine.cli.summaries import export_lines

Names = tuple[str, ...]


@click.command(short_help="Write the vulnerable functions with their fixes to a file.")
@click.argument("dataset")
@click.option("-o", "--output", metavar="PATH", required=True, help="A .jsonl, .parquet or .csv file.")
@click.option("--layout", metavar="NAME", default="pairs", help="pairs (the default), or functions for all of them.")
@click.option("--policy", metavar="NAME", default="default", help="default, primevul or all-changed.")
@click.option("--label", metavar="NAME", multiple=True, help="Only this label.  [default for pairs: vulnerable]")
@click.option("--language", metavar="NAME", multiple=True, help="Only this language.")
@click.option("--cwe", metavar="ID", multiple=True, help="Only this CWE.")
@options.as_json
def export(
    dataset: str, output: str, layout: str, policy: str, label: Names, language: Names, cwe: Names, as_json: bool
) -> None:
    """Write the vulnerable functions with their fixes to a file.

    A filter may be repeated, or list several values with commas.
    """
    report = fixmine.export(dataset, output, layout=layout, policy=policy, labels=label, languages=language, cwes=cwe)
    if as_json:
        say_json(report)
    else:
        say(*export_lines(report))
