"""The base class and value types that every format is built from."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Number = Annotated[float, Field(allow_inf_nan=False)]
Positive = Annotated[Number, Field(gt=0)]
NonNegative = Annotated[Number, Field(ge=0)]
Fraction = Annotated[Number, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1)]
Whole = Annotated[int, Field(ge=0)]
Name = Annotated[str, Field(min_length=1)]

Sharing = Literal["time-slicing", "mps", "single-process"]
Clocks = Literal["locked", "unlocked"]
Source = Literal["measured", "published", "assumed"]


class Section(BaseModel):
    """An immutable mapping in a file. Unknown keys are errors; docstrings feed the JSON Schema."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, use_attribute_docstrings=True
    )
