"""The options that several commands share."""

import click

as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
jobs = click.option("-j", "--jobs", type=int, metavar="N", help="Worker processes.  [default: all cores]")
offline = click.option("--offline", is_flag=True, help="Use no network at all.")
clones = click.option(
    "--clones", metavar="DIR", help="Clones, as DIR/HOST/OWNER/NAME.  [default: $FIXMINE_CLONES, or the user's cache]"
)
