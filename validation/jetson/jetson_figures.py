"""The public figures in this folder, loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from jetplan.sim.formats.board import PowerMode

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


@cache
def read_facts(name: str) -> dict[str, Any]:
    """Return one of this folder's YAML files."""
    return dict(yaml.safe_load((HERE / f"{name}.yaml").read_text(encoding="utf-8")))


def read_rows(name: str) -> pd.DataFrame:
    """Return one of this folder's tables."""
    return pd.read_csv(HERE / f"{name}.csv", dtype={"size": "Int64"})


@cache
def power_mode(module: str, mode: str | None = None) -> PowerMode:
    """Return a module's power mode, by default its top standard one."""
    facts = read_facts("modules")["modules"][module]
    return PowerMode(**facts["modes"][mode or facts["default_mode"]])


@dataclass(frozen=True)
class Errors:
    """The sizes of some relative errors."""

    count: int
    mean: float
    median: float
    p90: float
    worst: float

    @classmethod
    def of(cls, errors: Sequence[float] | pd.Series) -> "Errors":
        """Summarise signed errors."""
        sizes = np.abs(np.asarray(errors, dtype=float))
        return cls(len(sizes), float(sizes.mean()), *np.percentile(sizes, [50, 90, 100]))
