"""Finds the models and templates that ship with the package."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# The wheel carries both folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "models").is_dir() else _PACKAGE.parent

MODELS = _ROOT / "models"
TEMPLATES = _ROOT / "templates"
