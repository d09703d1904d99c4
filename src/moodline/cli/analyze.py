"""`moodline analyze`"""

from moodline.cli import options
from moodline.cli.running import run


def analyze(
    files: options.Files = None,
    output: options.Output = None,
    json: options.Json = False,
    topics: options.Topics = "normal",
    emotion_labels: options.EmotionLabels = True,
    signals: options.Signals = "text",
    emotion_model: options.EmotionModel = None,
    voice_model: options.VoiceModel = None,
    face_model: options.FaceModel = None,
    method: options.Method = "moodline",
    model: options.Model = None,
    server: options.Server = None,
    context: options.Context = None,
    concurrency: options.Concurrency = None,
    formats: options.Formats = "json,html",
    scheduler: options.Scheduler = None,
    columns: options.Columns = None,
    rename: options.Rename = None,
    media: options.Media = None,
    speakers: options.Speakers = None,
    speech_model: options.SpeechModel = None,
    cache: options.Cache = True,
) -> None:
    """Find emotions, topics and each person's arc, with no LLM."""
    run("analyze", locals())
