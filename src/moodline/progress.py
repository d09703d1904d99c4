"""Progress of long steps. Silent unless a caller, such as the command, asks to see it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_display: Progress | None = None


@contextmanager
def shown() -> Iterator[None]:
    """Show the progress of everything inside on stderr."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeRemainingColumn

    class Unhurried(Progress):
        def refresh(self) -> None:
            """Leave drawing to the timer: a corpus opens hundreds of tasks a second."""

    global _display
    console = Console(stderr=True)
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn()
    _display = Unhurried(
        *columns,
        TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    try:
        with _display:
            yield
    finally:
        _display = None


@contextmanager
def task(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Mark a step. Yields a function that takes the amount of `total` just done."""
    display = _display
    if display is None:
        yield lambda amount: None
        return
    task_id = display.add_task(description, total=total)
    try:
        yield lambda amount: display.advance(task_id, amount)
    finally:
        display.remove_task(task_id)


@contextmanager
def paused() -> Iterator[None]:
    """Make way for a library that draws its own progress bars."""
    display = _display
    if display is not None:
        display.stop()
    try:
        yield
    finally:
        if display is not None:
            display.start()


def announce(message: str) -> None:
    """Say something that should stay on the screen, or in a log."""
    if _display is not None:
        _display.console.print(message, markup=False, highlight=False, soft_wrap=True)
