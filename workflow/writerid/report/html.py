"""One Jinja environment for every report. Templates extend base.html, and all text is escaped."""

import base64
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from writerid.files import PathLike, write_text


def png_uri(picture: bytes | PathLike) -> str:
    """A PNG, as bytes or a file, for an <img> that loads nothing."""
    content = picture if isinstance(picture, bytes) else Path(picture).read_bytes()
    return f"data:image/png;base64,{base64.b64encode(content).decode()}"


@cache
def environment() -> Environment:
    loader = PackageLoader("writerid.report")
    jinja = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.filters["png_uri"] = png_uri
    return jinja


def write_page(path: PathLike, template: str, /, **context: Any) -> None:
    write_text(path, environment().get_template(template).render(context))
