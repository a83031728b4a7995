"""Equations of state. Densities are in GeV/fm³ and fm⁻³, temperatures in GeV."""

from spinodal.arrays import Floats
from spinodal.eos.built_in import conformal, partners, two_phase
from spinodal.eos.checks import Finding, Report, check
from spinodal.eos.figure import plot
from spinodal.eos.model import EquationOfState, Isotherm, Transition
from spinodal.eos.own import TabulatedFunction, fermi_gas, from_function, from_table
from spinodal.eos.phases import CriticalPoint, critical_points, isentropic_spinodal

__all__ = [
    "CriticalPoint",
    "EquationOfState",
    "Finding",
    "Floats",
    "Isotherm",
    "Report",
    "TabulatedFunction",
    "Transition",
    "check",
    "conformal",
    "critical_points",
    "fermi_gas",
    "from_function",
    "from_table",
    "isentropic_spinodal",
    "partners",
    "plot",
    "two_phase",
]
