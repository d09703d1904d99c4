"""Recordings made for the tests: Piper's voices, and a public-domain portrait."""

import json
from fractions import Fraction
from functools import cache

import av
import numpy as np
from PIL import Image
from scipy.signal import resample_poly
from skimage import data

from moodline import hub
from moodline.runtime import onnx_session

RATE = 16_000
VOICES = {"Ann": "ljspeech", "Bob": "john"}
SCRIPT = [
    ("Ann", "The delivery is late again, and the customer wants an answer today."),
    ("Bob", "I will call the warehouse this morning and ask about the truck."),
    ("Ann", "Please send me the new date when you have it."),
    ("Bob", "We should also offer them a discount on the next order."),
]


@cache
def voice(name):
    from piper_tts import PiperConfig, PiperVoice

    model = f"en/en_US/{VOICES[name]}/medium/en_US-{VOICES[name]}-medium.onnx"
    folder = hub.fetch("rhasspy/piper-voices", model, f"{model}.json")
    config = PiperConfig.from_dict(json.loads((folder / f"{model}.json").read_bytes()))
    return PiperVoice(onnx_session(folder / model), config)


@cache
def say(name, text):
    from piper_tts import SynthesisConfig

    chunks = list(voice(name).synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0)))
    samples = np.concatenate([chunk.audio_float_array for chunk in chunks])
    return 0.4 * resample_poly(samples, RATE, chunks[0].sample_rate)


def conversation(script=SCRIPT, pause=0.6):
    """A row of samples per voice, and the lines with their times."""
    parts, lines, time = [], [], 0
    for name, text in script:
        sound = np.pad(say(name, text), (round(pause * RATE), 0))
        parts.append(np.outer([name == other for other in VOICES], sound))
        start, time = time + pause, time + len(sound) / RATE
        lines.append({"speaker": name, "text": text, "start": start, "end": time})
    return np.pad(np.hstack(parts), [(0, 0), (0, RATE // 2)]), lines


def picture(*halves):
    """A frame with the portrait in each half that is true."""
    frame = Image.new("RGB", (384, 192), "grey")
    portrait = Image.fromarray(data.astronaut()).crop((96, 0, 352, 256)).resize((192, 192))
    for half, shown in enumerate(halves):
        if shown:
            frame.paste(portrait, (192 * half, 0))
    return frame


def write(path, sound=None, frames=(), codec=None, delay=0, rate=RATE):
    """Encode rows of samples, which start after `delay` seconds, and two frames a second."""
    with av.open(str(path), "w") as file:
        video = file.add_stream("mpeg4", 2, width=384, height=192) if frames else None
        if sound is not None:
            rows = np.ascontiguousarray(np.atleast_2d(sound), np.float32)
            layout = ["mono", "stereo"][len(rows) - 1]
            audio = file.add_stream(codec or file.default_audio_codec, rate, layout=layout)
            block = av.AudioFrame.from_ndarray(rows, "fltp", layout)
            block.sample_rate, block.pts = rate, round(delay * rate)
            block.time_base = Fraction(1, rate)
            file.mux([*audio.encode(block), *audio.encode()])
        for frame in frames:
            file.mux(video.encode(av.VideoFrame.from_image(frame)))
        if video:
            file.mux(video.encode())
    return path


def tone(seconds, rate=RATE, pitch=440):
    return 0.3 * np.sin(2 * np.pi * pitch * np.arange(round(seconds * rate)) / rate)
