"""Self-contained HTML: a template with its styles and scripts inlined, and no network."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from moodline.render import words
from moodline.render.palette import LOOKS


def fill(template: str, styles: Sequence[str], scripts: Sequence[str], **values: object) -> str:
    script = "\n".join(_asset(f"scripts/{name}.js") for name in ("common", *scripts))
    style = "\n".join([_palette(), *(_asset(f"styles/{name}.css") for name in ("base", *styles))])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = _environment().get_template(template)
    return page.render(style=Markup(style), script=Markup(script), digest=digest, **values)


def relative_url(path: str) -> str:
    """A link to a file near the page, which no file name can turn into another kind of link."""
    return "./" + quote(path, errors="surrogateescape")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: words.one_line(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["percent"] = lambda fraction: f"{fraction:.3%}"
    environment.globals.update(words=words, looks=LOOKS)
    return environment


@cache
def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _palette() -> str:
    return "\n".join(
        f".{emotion} {{ --mood: light-dark({look.light}, {look.dark}); }}"
        for emotion, look in LOOKS.items()
    )
