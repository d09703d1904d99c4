"""The `moodline` command: one file per subcommand."""

import os
import sys
from io import TextIOWrapper

import typer

from moodline.cli import analyze, cache, evaluate, read, render, reproduce, summarize
from moodline.errors import MoodlineError

app = typer.Typer(
    help="A short, cited account of a conversation, and how each person's mood moved.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(read.read)
app.command()(analyze.analyze)
app.command()(summarize.summarize)
app.command()(render.render)
app.command()(evaluate.evaluate)
app.command()(reproduce.reproduce)
app.add_typer(cache.app, name="cache")


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except Exception as error:
        if os.environ.get("MOODLINE_DEBUG"):
            raise
        from moodline.render.words import one_line

        expected = isinstance(error, MoodlineError | OSError)
        cause = str(error) if expected else f"{error!r} (MOODLINE_DEBUG=1 shows where)"
        print(f"moodline: {one_line(cause)}", file=sys.stderr)
        sys.exit(error.exit_status if isinstance(error, MoodlineError) else 1)
