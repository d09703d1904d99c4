"""What `read`, `analyze` and `summarize` do around their Python functions."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from moodline import progress
from moodline.cli.options import chosen
from moodline.errors import InputError

if TYPE_CHECKING:
    from moodline.dialogue import Dialogue


def run(stage: Literal["read", "analyze", "summarize"], parameters: Mapping[str, Any]) -> None:
    from moodline import api

    files: list[str] = list(parameters["files"] or [])
    outputs = [Path(path) for path in parameters["output"] or []]
    options = chosen(parameters)
    if not files and not options["media"]:
        raise InputError("Give a FILE to read, or - for standard input.")
    if stage != "read" and len(outputs) == 1 and (outputs[0].is_dir() or not outputs[0].suffix):
        from moodline.cli.batch import run_batch

        return run_batch(stage, files, outputs[0], parameters)
    if len(files) > 1 or parameters.get("scheduler") or any(Path(f).is_dir() for f in files):
        raise InputError("For many conversations, give analyze or summarize a folder: -o FOLDER.")
    check_outputs(outputs, files)
    with progress.shown():
        result = getattr(api, stage)(files[0] if files else None, **options)
    return deliver(result, stage == "read", outputs, parameters["json"])


def check_outputs(outputs: Sequence[Path], files: Sequence[str]) -> None:
    from moodline import render

    for output in outputs:
        render.check_destination(output)
        if output.exists() and any(Path(f).exists() and output.samefile(f) for f in files):
            raise InputError(f"{output} is the input. Write to another path.")


def deliver(result: Dialogue, bare: bool, outputs: Sequence[Path], json: bool) -> None:
    from moodline import render
    from moodline.render.outline import as_report

    for output in outputs:
        render.save(result, output)
        print(f"Wrote {output}", file=sys.stderr)
    if json:
        sys.stdout.buffer.write(render.to_json(as_report(result)).encode())
    elif not outputs:
        from moodline.render import terminal

        if bare:
            terminal.show_dialogue(result)
        else:
            terminal.show_report(as_report(result))
