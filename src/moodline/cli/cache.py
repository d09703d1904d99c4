"""`moodline cache`"""

import shutil

import typer

app = typer.Typer(help="Show or clear what is kept between runs.", no_args_is_help=True)


@app.command()
def path() -> None:
    """Print the cache's folder."""
    from moodline.files import cache_folder

    print(cache_folder("replies").parent)


@app.command()
def clear(
    models: bool = typer.Option(False, "--models", help="Delete prepared models too."),
) -> None:
    """Delete all that was kept of your conversations: model replies and transcriptions."""
    from moodline.files import cache_folder

    for name in ["replies", "transcripts", *(["models"] if models else [])]:
        shutil.rmtree(cache_folder(name))
    print("Cleared the cache.")
