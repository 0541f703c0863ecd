"""What the commands share: options, consoles, JSON and progress."""

import json
import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

File = Annotated[Path, typer.Argument(metavar="FILE", help="A scenario file.", show_default=False)]
Overrides = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change a key of the scenario, as in streams.gate.count=6. May be repeated.",
        show_default=False,
    ),
]
Seed = Annotated[int, typer.Option("--seed", min=0, max=2**32 - 1, help="One seed, one result.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document instead of tables.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the output if it exists.")]

# Markup is off, so that users' text stays text. Style with `rich.text.Text` or `style=`.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

_LOG_EVERY_S = 10
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if code != 10}


def printable(text: object) -> str:
    """Return `text` with its control characters spelled out, so that it can't drive a terminal."""
    return str(text).translate(_CONTROLS)


def warn(message: str) -> None:
    """Print a warning on stderr."""
    err.print(f"Warning: {printable(message)}", style="yellow", soft_wrap=True)


def print_json(document: object) -> None:
    """Print one JSON document on stdout. NaN and infinities become null, and paths text."""
    print(json.dumps(_jsonable(document), indent=2, allow_nan=False))


def _jsonable(value: object) -> object:
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return str(value) if isinstance(value, Path) else value


@contextmanager
def progress(description: str) -> Iterator[Callable[[str, float], None]]:
    """Show a bar with the time left on stderr. Yields `report(what, share_done)`.

    A log gets a plain line now and then instead.
    """
    if not err.is_terminal:
        yield _log_progress()
        return
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeRemainingColumn,
    )

    text = TextColumn("{task.description}", markup=False)
    columns = text, BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(*columns, console=err, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(printable(description), total=1)
        yield lambda what, done: bar.update(task, description=printable(what), completed=done)


def _log_progress() -> Callable[[str, float], None]:
    started_s = logged_s = time.monotonic()

    def report(what: str, done: float) -> None:
        nonlocal logged_s
        if (now_s := time.monotonic()) - logged_s >= _LOG_EVERY_S:
            logged_s = now_s
            left = f", about {(now_s - started_s) * (1 - done) / done:.0f} s left" if done else ""
            err.print(f"{printable(what)}: {done:.0%}{left}", soft_wrap=True)

    return report
