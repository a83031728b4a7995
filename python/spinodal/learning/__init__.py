"""Classifiers of events. They need the extra ``ml``."""

from spinodal.extras import require

require("ml", "Training or applying a model", "torch", "sklearn", "safetensors")

from spinodal.learning.model import Model, load_model  # noqa: E402
from spinodal.learning.training import Trained, Training, train  # noqa: E402

__all__ = ["Model", "Trained", "Training", "load_model", "train"]
