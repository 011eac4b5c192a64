"""What every section of the config shares."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

# Names become wildcards and file names.
NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_+.-]*"
Name = Annotated[str, Field(pattern=f"^{NAME_PATTERN}$")]


class Section(BaseModel):
    """A mistyped key is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)
