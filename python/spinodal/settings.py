"""Settings on their way to the core, which declares and checks every key."""

import json
import math
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from spinodal import _core


def checked(given: Mapping[str, object], only: Sequence[str] | None = None) -> _core.Settings:
    """Fill in the defaults, also for None. A stage that takes few keys lists them in `only`.

    Raises ValueError, naming the key, for an unknown key or a bad value.
    """
    if only is not None and (others := [key for key in given if key not in only]):
        raise ValueError(
            f"{others[0]} is not a setting of this stage, which takes {', '.join(only)}"
        )
    values = {key: _plain(value) for key, value in given.items() if value is not None}
    return _core.Settings(json.dumps(values))


def resolve(given: Mapping[str, object]) -> dict[str, Any]:
    """Return every setting with the value that a run would use."""
    resolved: dict[str, Any] = json.loads(checked(given).to_json())
    return resolved


def differences(stored: Mapping[str, object], given: Mapping[str, object]) -> str:
    """Put into words how two sets of settings differ, apart from their number of events."""
    return checked(given).differences(checked(stored))


def load(path: Path) -> dict[str, Any]:
    """Read a TOML file of settings, without checking them."""
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path} is not a TOML file in UTF-8: {error}") from None


def parse_value(text: str) -> object:
    """Read a value as typed on a command line: ``0.4``, ``Au``, ``2,3.5`` or ``[0, 3.4]``."""
    items = [item.strip().strip("\"'") for item in text.strip().strip("[]()").split(",")]
    values = [_number_or_text(item) for item in items if item]
    return values[0] if len(values) == 1 else values


def describe() -> list[dict[str, Any]]:
    """Return the ``key``, ``default``, ``allowed`` values and ``meaning`` of each setting."""
    rows: list[dict[str, Any]] = json.loads(_core.Settings.describe())
    return rows


def _number_or_text(text: str) -> object:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return text


def _plain(value: object) -> object:
    """Turn what JSON cannot hold into text, which the core then refuses by its key."""
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, int | str) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return str(value)
