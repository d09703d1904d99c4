"""`moodline read`"""

from moodline.cli import options
from moodline.cli.running import run


def read(
    files: options.Files = None,
    output: options.Output = None,
    json: options.Json = False,
    columns: options.Columns = None,
    rename: options.Rename = None,
    media: options.Media = None,
    speakers: options.Speakers = None,
    speech_model: options.SpeechModel = None,
    cache: options.Cache = True,
) -> None:
    """Show the utterances as they were understood."""
    run("read", locals())
