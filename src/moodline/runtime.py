"""Running models on this computer: thread counts, and ONNX sessions without telemetry."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from moodline.errors import InputError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession


def thread_limit() -> int | None:
    """The threads that one model may use, or None to leave the choice to its engine."""
    value = os.environ.get("MOODLINE_THREADS")
    if not value:
        return None
    if not value.isdecimal() or int(value) < 1:
        raise InputError(f"MOODLINE_THREADS must be a whole number above 0, not {value!r}.")
    return int(value)


def onnx_session(path: Path) -> InferenceSession:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_limit() or 0
    # Idle threads that spin would take cores from the next model.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
