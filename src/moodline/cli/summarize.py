"""`moodline summarize`"""

from moodline.cli import options
from moodline.cli.running import run


def summarize(
    files: options.Files = None,
    output: options.Output = None,
    json: options.Json = False,
    words: options.Words = None,
    language: options.Language = None,
    views: options.Views = "both",
    trajectory: options.Trajectory = True,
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
    """Write a cited summary of what was said and how moods moved."""
    run("summarize", locals())
