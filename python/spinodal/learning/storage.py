"""Tensors with a JSON description in one safetensors file, which holds no code."""

import json
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import Tensor

from spinodal.whole_file import whole_file


def write_whole(path: Path, data: bytes) -> None:
    """Write a file that appears under its name only once it is complete."""
    with whole_file(path) as file:
        file.write(data)


def save(path: Path, groups: dict[str, dict[str, Tensor]], description: dict[str, Any]) -> None:
    """Write named groups of tensors."""
    tensors = {
        f"{group}/{name}": tensor.detach().cpu().contiguous().clone()
        for group, members in groups.items()
        for name, tensor in members.items()
    }
    write_whole(path, safetensors.torch.save(tensors, {"spinodal": json.dumps(description)}))


def load(path: Path) -> tuple[dict[str, dict[str, Tensor]], dict[str, Any]]:
    """Read what `save` wrote."""
    groups: dict[str, dict[str, Tensor]] = {}
    try:
        with safetensors.safe_open(path, "pt") as file:
            description = json.loads((file.metadata() or {})["spinodal"])
            for key in file.keys():  # noqa: SIM118
                group, name = key.split("/", 1)
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
    except (safetensors.SafetensorError, KeyError, ValueError):
        raise ValueError(f"{path} is damaged, or was not written by spinodal train") from None
    return groups, description
