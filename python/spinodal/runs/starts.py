"""A run whose initial states come from another program's file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from spinodal.initial import InitialFile
from spinodal.settings import resolve

_BUILT_IN = ("cascade", "urqmd")
_ENERGIES = ("elab", "sqrt_s")
#: The file has decided what these would set.
_UNUSED = ("impact_parameter", "start_delay")
#: The beam energies in A GeV to believe of an estimate.
_PLAUSIBLE = (0.1, 1000)


def open_file(settings: Mapping[str, Any], complete_events: bool) -> InitialFile | None:
    """Return the file that resolved settings name, if any. Raise ValueError if it has changed."""
    if settings["initial"] in _BUILT_IN:
        return None
    if not (path := Path(settings["initial"])).is_file():
        raise ValueError(f"initial = {str(path)!r} is not {', '.join(_BUILT_IN)} or a file")
    masses = settings["projectile"][0], settings["target"][0]
    file = InitialFile(
        path,
        time=settings["initial_time"] or None,
        complete_events=complete_events,
        mass_numbers=None if masses[0] == masses[1] else masses,
    )
    if settings["initial_checksum"] not in ("", file.checksum):
        raise ValueError(f"{path} has changed since the run's initial_checksum was taken")
    return file


def completed(given: Mapping[str, object], file: InitialFile) -> tuple[dict[str, Any], list[str]]:
    """Resolve settings with what the file says. Also return remarks for the user."""
    given = {key: value for key, value in given.items() if value is not None}
    remarks = list(file.remarks)
    stated: dict[str, Any] = {"projectile": file.projectile, "target": file.target}
    defaults = stated | {"events": len(file)}
    if given.keys().isdisjoint(_ENERGIES):
        if not (file.elab or _PLAUSIBLE[0] < (file.estimated_elab or 0) < _PLAUSIBLE[1]):
            raise ValueError(f"{file.path} does not tell its beam energy: give elab")
        defaults["elab"] = file.elab or float(f"{file.estimated_elab:.3g}")
        if not file.elab:
            remarks.append(f"The energy per baryon gives about {defaults['elab']:g} A GeV.")
    place = {"initial": str(file.path.absolute()), "initial_checksum": file.checksum}
    settings, usual = resolve(defaults | given | place), resolve({})

    [elab, *others] = settings["elab"]
    if others or (file.elab and abs(elab / file.elab - 1) > 0.02):
        fact = f"{file.elab:g} A GeV" if file.elab else "one beam energy"
        raise ValueError(f"elab = {settings['elab']} is not allowed: {file.path} has {fact}")
    if settings["events"] > len(file):
        raise ValueError(
            f"events = {settings['events']} is not allowed: {file.path} has {len(file)}"
        )
    for key, value in stated.items():
        if value and settings[key] != list(value):
            raise ValueError(f"{key} = {settings[key]} is not allowed: {file.path} has {value}")
    for key in _UNUSED:
        if settings[key] != usual[key]:
            raise ValueError(f"{key} has no effect on the initial states of a file: leave it out")
    try:
        resolve({"elab": elab})
    except ValueError:
        remarks.append(f"The model is not made for {elab:g} A GeV, so check the budgets.")
    return settings, remarks
