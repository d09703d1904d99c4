"""`moodline render`"""

from typing import Annotated

from typer import Argument

from moodline.cli import options
from moodline.cli.running import check_outputs, deliver


def render(
    file: Annotated[str, Argument(metavar="REPORT", help="A report saved as JSON.")],
    output: options.Output = None,
    json: options.Json = False,
    rename: options.Rename = None,
) -> None:
    """Show a saved report or write it in another format, with no model."""
    import moodline

    names = options.chosen({"rename": rename})["rename"]
    check_outputs(output or [], [file])
    deliver(moodline.rename(moodline.load(file), names), False, output or [], json)
