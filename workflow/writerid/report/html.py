"""One Jinja environment for every report. Templates extend base.html, and all text is escaped."""

import base64
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from writerid.files import PathLike, write_text


def picture_uri(picture: bytes | PathLike) -> str:
    """A PNG's bytes or any picture's file, for an <img> that loads nothing."""
    kind, content = (
        ("png", picture) if isinstance(picture, bytes) else (Path(picture).suffix[1:], Path(picture).read_bytes())
    )
    return f"data:image/{kind.replace('jpg', 'jpeg')};base64,{base64.b64encode(content).decode()}"


@cache
def environment() -> Environment:
    loader = PackageLoader("writerid.report")
    jinja = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.filters["picture_uri"] = picture_uri
    return jinja


def write_page(path: PathLike, template: str, /, **context: Any) -> None:
    write_text(path, environment().get_template(template).render(context))
