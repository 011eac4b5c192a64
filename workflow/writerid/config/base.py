"""What every section of the config shares."""

import difflib
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from writerid.errors import InputError

# Names become wildcards and file names.
NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_+.-]*"
Name = Annotated[str, Field(pattern=f"^{NAME_PATTERN}$")]
FUNCTION_PATTERN = r"[A-Za-z][\w.]*:[A-Za-z_]\w*"
NameOrFunction = Annotated[str, Field(pattern=f"^({NAME_PATTERN}|{FUNCTION_PATTERN})$")]


class Section(BaseModel):
    """A mistyped key is an error, never a silent default."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def has_only_known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else []:
            if key not in cls.model_fields:
                close = difflib.get_close_matches(str(key), cls.model_fields, n=1)
                remedy = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(cls.model_fields)}."
                raise ValueError(f"there is no key {key}. {remedy}")
        return given

    @classmethod
    def checked(cls, given: dict[str, Any], *place: str) -> Self:
        """Validate, and name each fault by its place in the config."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            faults = []
            for fault in error.errors():
                key = ".".join(map(str, (*place, *fault["loc"])))
                value = "" if isinstance(fault["input"], dict) else f" is {fault['input']!r}"
                faults.append(f"{key}{value}: {fault['msg'].removeprefix('Value error, ')}".removeprefix(": "))
            raise InputError(f"In the config, {'; '.join(faults)}") from error
