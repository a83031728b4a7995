"""The optional parts of an installation."""

from importlib.util import find_spec


def require(extra: str, purpose: str, *modules: str) -> None:
    """Raise ImportError with the install command, unless every one of `modules` is there."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise ImportError(
            f"{purpose} needs {', '.join(missing)}. In spinodal's checkout, run: "
            f"pip install '.[{extra}]'"
        )
