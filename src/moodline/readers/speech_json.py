"""The JSON of speech-to-text programs and services."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from moodline.errors import InputError
from moodline.readers.cues import Cue, Transcript, to_utterances
from moodline.readers.notes import counted, quote
from moodline.readers.times import seconds

Json = dict[str, Any]


def read_speech_json(document: Json) -> Transcript | None:
    """The transcript, or None if no known program wrote this."""
    recognized = _recognize(document)
    if recognized is None:
        return None
    format, read = recognized
    cues: list[Cue] = []
    try:
        cues.extend(read(document))
    except (LookupError, TypeError, AttributeError, InputError) as error:
        cause = f"{error} is missing." if isinstance(error, KeyError) else str(error)
        if isinstance(error, IndexError | TypeError | AttributeError):
            cause = "a field is empty or of the wrong type."
        place = f" It comes after {quote(cues[-1].text)}." if cues else ""
        raise InputError(f"This looks like {format}, but {cause}{place}") from error
    cues = [cue for cue in cues if cue.text.strip()]
    return Transcript(format, cues, _fill_speakers(cues))


def _recognize(document: Json) -> tuple[str, Callable[[Json], Iterator[Cue]]] | None:
    results = document.get("results")
    if isinstance(results, dict) and results.keys() & {"channels", "utterances"}:
        return "Deepgram JSON", _deepgram
    if isinstance(results, dict) and results.keys() & {"items", "audio_segments", "transcripts"}:
        return "Amazon Transcribe JSON", _amazon
    if "monologues" in document:
        return "Rev AI JSON", _rev
    if "format" not in document and _is_assembly(document):
        return "AssemblyAI JSON", _assembly
    if "segments" in document and "utterances" not in document:
        return ("WhisperX JSON" if "word_segments" in document else "Whisper JSON"), _whisper
    if "transcription" in document and "result" in document:
        return "whisper.cpp JSON", _whisper_cpp
    return None


def _is_assembly(document: Json) -> bool:
    if document.keys() & {"audio_url", "audio_duration", "acoustic_model"} and "text" in document:
        return True
    match document.get("utterances"):
        case [{"words": list(), "start": int()}, *_]:
            return True
    return False


def _cue(text: object, speaker: object, start: object, end: object, per_second: int = 1) -> Cue:
    if not isinstance(text, str) or isinstance(speaker, list | dict):
        raise TypeError
    name = None if speaker is None else str(speaker).strip() or None
    return Cue(text, name, _time(start, per_second), _time(end, per_second))


def _time(value: object, per_second: int) -> float | None:
    if value is None or value != value:
        return None
    if isinstance(value, int | float) and 0 <= value < 1e15:
        return value / per_second
    return seconds(value) / per_second


def _whisper(document: Json) -> Iterator[Cue]:
    for segment in document["segments"]:
        speaker = segment.get("speaker", segment.get("speaker_id"))
        if speaker is None:
            voices = Counter(word.get("speaker") for word in segment.get("words") or [])
            speaker = next((name for name, _ in voices.most_common() if name is not None), None)
        start, end = (segment.get(key, segment.get(f"{key}_time")) for key in ("start", "end"))
        yield _cue(segment["text"], speaker, start, end)


def _whisper_cpp(document: Json) -> Iterator[Cue]:
    for segment in document["transcription"]:
        times = segment["offsets"]
        yield _cue(segment["text"], segment.get("speaker"), times["from"], times["to"], 1000)


def _assembly(document: Json) -> Iterator[Cue]:
    for part in document.get("utterances") or document.get("words") or [document]:
        yield _cue(
            part["text"] or "", part.get("speaker"), part.get("start"), part.get("end"), 1000
        )


def _deepgram(document: Json) -> Iterator[Cue]:
    results = document["results"]
    channels = results.get("channels") or []

    def speaker(part: Json, channel: object) -> object:
        if len(channels) < 2:
            return part.get("speaker")
        # Speakers are numbered afresh on each channel.
        return f"channel {channel}" + (f" speaker {part['speaker']}" if part.get("speaker") else "")

    def words(index: int) -> Iterator[Cue]:
        for word in channels[index]["alternatives"][0]["words"]:
            text = word.get("punctuated_word") or word["word"]
            yield _cue(text, speaker(word, index), word.get("start"), word.get("end"))

    if not results.get("utterances"):
        yield from _interleave([list(words(index)) for index in range(len(channels))])
        return
    cues = [
        _cue(part["transcript"], speaker(part, part.get("channel")), part["start"], part["end"])
        for part in results["utterances"]
    ]
    yield from sorted(cues, key=lambda cue: cue.start or 0)


def _amazon(document: Json) -> Iterator[Cue]:
    results = document["results"]
    speakers = {
        item["start_time"]: item.get("speaker_label", segment.get("speaker_label"))
        for segment in (results.get("speaker_labels") or {}).get("segments", [])
        for item in segment.get("items", [])
    }

    def cue(part: Json, text: object, channel: object = None) -> Cue:
        start = part.get("start_time")
        speaker = part.get("speaker_label") or speakers.get(start) or part.get("channel_label")
        return _cue(text, speaker or channel, start, part.get("end_time"))

    def words(items: list[Json], channel: object = None) -> list[Cue]:
        cues: list[Cue] = []
        for item in items:
            text = item["alternatives"][0]["content"]
            if item.get("type") == "punctuation" and cues:
                cues[-1].text += text
            else:
                cues.append(cue(item, text, channel))
        return cues

    if channels := (results.get("channel_labels") or {}).get("channels"):
        yield from _interleave([words(one["items"], one["channel_label"]) for one in channels])
    elif segments := results.get("audio_segments"):
        yield from (cue(segment, segment["transcript"]) for segment in segments)
    elif items := results.get("items"):
        yield from words(items)
    else:
        yield from (cue({}, whole["transcript"]) for whole in results["transcripts"])


def _rev(document: Json) -> Iterator[Cue]:
    for monologue in document["monologues"]:
        speaker = monologue.get("speaker_name") or monologue.get("speaker")
        cues: list[Cue] = []
        for element in monologue["elements"]:
            if cues and (element.get("type") == "punct" or not cues[-1].text.endswith(" ")):
                cues[-1].text += element["value"] if element.get("type") == "punct" else " "
            if not cues or element.get("type") != "punct":
                cues.append(
                    _cue(element["value"], speaker, element.get("ts"), element.get("end_ts"))
                )
        yield from cues


def _interleave(channels: list[list[Cue]]) -> list[Cue]:
    """Order channels by time, a sentence at a time, so that cross-talk doesn't shred them."""
    if len(channels) == 1:
        return channels[0]
    sentences = [
        Cue(said.text, said.speaker, said.start, said.end, opens=True)
        for words in channels
        for said in to_utterances(words)
    ]
    return sorted(sentences, key=lambda cue: cue.start or 0)


def _fill_speakers(cues: list[Cue]) -> list[str]:
    """Diarization skips short segments. They stay with whoever was speaking."""
    filled = 0
    for index in range(1, len(cues)):
        if cues[index].speaker is None and cues[index - 1].speaker is not None:
            cues[index] = replace(cues[index], speaker=cues[index - 1].speaker)
            filled += 1
    if not filled:
        return []
    return [f"{counted(filled, 'segment')} had no speaker, and went to the speaker just before."]
