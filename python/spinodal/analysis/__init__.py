"""Cumulants and pair spectra, of runs and of particles from anywhere else."""

from spinodal.analysis.cumulant_report import Report
from spinodal.analysis.estimators import Cumulants, cumulants
from spinodal.analysis.events import Events, from_particles, load
from spinodal.analysis.fluctuations import Scan, reach
from spinodal.analysis.pairs import PairSpectra
from spinodal.analysis.uncertain import Uncertain, UndeterminedError

__all__ = [
    "Cumulants",
    "Events",
    "PairSpectra",
    "Report",
    "Scan",
    "Uncertain",
    "UndeterminedError",
    "cumulants",
    "from_particles",
    "load",
    "reach",
]
