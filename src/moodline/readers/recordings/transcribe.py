"""From sound to utterances: find the speech, transcribe it, and say who spoke."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from moodline.dialogue import Dialogue, Media, Source, Utterance
from moodline.errors import InputError
from moodline.media.audio import Audio, Track
from moodline.readers.cues import Cue, to_utterances
from moodline.readers.recordings.activity import Interval, Mask, speech_frames
from moodline.readers.recordings.bleed import own_speech, separate_parties
from moodline.readers.recordings.phrases import to_phrases
from moodline.readers.recordings.whisper import Whisper, Word

_LISTED = 5


def transcribe_mixed(path: Path, model: str, speakers: int | None) -> Dialogue:
    """The result's media name each speaker's channel, if any, but no file."""
    with Audio(path) as audio:
        track = Track(audio)
        speech = speech_frames(track)
        if not speech.any():
            raise _no_speech([audio])
        if speakers in (None, audio.channels) and separate_parties(audio, speech):
            channels = [Track(audio, channel) for channel in range(audio.channels)]
            names = [f"Speaker {channel + 1}" for channel in range(audio.channels)]
            dialogue = _one_track_each(channels, names, model)
            dialogue.notes.append("Each audio channel was taken as one speaker.")
            dialogue.source.media = [
                Media(path="", speaker=name, channel=channel)
                for channel, name in enumerate(names)
                if name in dialogue.speakers
            ]
            return dialogue
        return _all_on_one_track(track, speech, model, speakers)


def transcribe_tracks(paths: Mapping[str, Path], model: str) -> Dialogue:
    with ExitStack() as stack:
        tracks = [Track(stack.enter_context(Audio(path))) for path in paths.values()]
        return _one_track_each(tracks, list(paths), model)


def _all_on_one_track(track: Track, speech: Mask, model: str, speakers: int | None) -> Dialogue:
    heard = Whisper(model).transcribe(track, speech)
    if not (phrases := to_phrases(heard.words)):
        raise _no_speech([track.audio])
    voices: Sequence[int | None] = [0] * len(phrases)
    if speakers != 1:
        from moodline.readers.recordings.speakers import tell_apart

        voices = tell_apart(track, phrases, speakers)
    found = dict.fromkeys(voice for voice in voices if voice is not None)
    names: dict[int | None, str] = {voice: f"Speaker {n}" for n, voice in enumerate(found, 1)}
    utterances = _utterances(phrases, [names.get(voice) for voice in voices])
    notes = [*track.audio.notes, *_missed(heard.missed)]
    if speakers is None:
        notes.append(
            f"Speakers told apart by voice: {len(names)}. If that is wrong, give --speakers."
        )
    if unclear := sum(line.speaker is None for line in utterances):
        notes.append(f"Lines left without a speaker, since the voice was unclear: {unclear}.")
    return Dialogue(source=Source(format="recording"), utterances=utterances, notes=notes)


def _one_track_each(tracks: Sequence[Track], names: Sequence[str], model: str) -> Dialogue:
    recordings = list(dict.fromkeys(track.audio for track in tracks))
    audible = [speech_frames(track) for track in tracks]
    if not any(mask.any() for mask in audible):
        raise _no_speech(recordings)
    speech = own_speech(tracks, audible)
    if not any(mask.any() for mask in speech):
        raise InputError("The speakers' files all hold the same sound. Give one of them as FILE.")
    whisper = Whisper(model)
    utterances: list[Utterance] = []
    notes = [note for audio in recordings for note in audio.notes]
    missed: list[Interval] = []
    for track, name, own in zip(tracks, names, speech, strict=True):
        heard = whisper.transcribe(track, own)
        phrases = to_phrases(heard.words)
        utterances += _utterances(phrases, [name] * len(phrases))
        missed += heard.missed
        if not phrases:
            notes.append(f"{name} has no speech of their own in {track.audio.path.name}.")
    if not utterances:
        raise _no_speech(recordings)
    utterances.sort(key=lambda line: line.start or 0)
    notes += _missed(sorted(missed))
    return Dialogue(source=Source(format="recording"), utterances=utterances, notes=notes)


def _utterances(phrases: list[Word], names: Sequence[str | None]) -> list[Utterance]:
    return to_utterances(
        Cue(phrase.text, name, phrase.start, phrase.end)
        for phrase, name in zip(phrases, names, strict=True)
    )


def _missed(places: list[Interval]) -> list[str]:
    if not places:
        return []
    times = ", ".join("{}:{:02}".format(*divmod(int(start), 60)) for start, _ in places[:_LISTED])
    more = f" and {len(places) - _LISTED} more places" if len(places) > _LISTED else ""
    seconds = sum(place.length for place in places)
    return [f"About {seconds:.0f} s that sound like speech gave no words: at {times}{more}."]


def _no_speech(recordings: Sequence[Audio]) -> InputError:
    return InputError(f"No speech was found in {' or '.join(a.path.name for a in recordings)}.")
