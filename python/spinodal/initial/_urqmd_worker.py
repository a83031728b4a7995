"""The process that holds UrQMD. It answers requests until its parent hangs up.

UrQMD can be set up once per process, writes into the working folder, and ends the process on an
error. It is driven through the common blocks that chromo 0.11.0 exposes as ``_lib``.
"""

import os
import shutil
import sys
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spinodal import _core, hadrons
from spinodal.particles import LONG_AND_SHORT_KAONS, NEUTRON, PROTON

# UrQMD's CTOption numbers. chromo's own values are meant for air showers.
_OPTIONS = {
    1: 0,  # widths that depend on the mass
    5: 0,  # a fixed impact parameter
    7: 0,  # elastic collisions on
    18: 1,  # no decays after the stop time
    24: 1,  # Woods-Saxon nuclei
    27: 0,  # the equal-speed frame
    30: 1,  # frozen Fermi motion
}
_NUCLEON_TYPE, _FIRST_MESON_TYPE = 1, 100
_NEUTRAL_KAON = 311


class Generator:
    """UrQMD 3.4 with its stock physics, as a cascade without potentials."""

    def __init__(self) -> None:
        from chromo.kinematics import FixedTarget
        from chromo.models import UrQMD34

        # Each event replaces these kinematics and this seed.
        self._model: Any = UrQMD34(FixedTarget(100.0, (208, 82), (208, 82)), seed=1)
        lib = self._lib = self._model._lib
        for number, value in _OPTIONS.items():
            lib.options.ctoption[number - 1] = value
        lib.sys.eos = 0
        lib.stables.nstable = 0
        lib.inputs.srtflag = 0
        lib.sys.nsteps = lib.inputs.outsteps = 1
        # chromo tabulated the widths before option 1 changed; with those, pions come out 20% high.
        Path("tables.dat").unlink()
        lib.loadwtab(0)
        lib.norm_init()

    def run(
        self,
        projectile: list[int],
        target: list[int],
        elab: float,
        impact_parameter: float,
        stop_time: float,
        seed: np.random.SeedSequence,
    ) -> NDArray[np.void]:
        """Return the hadrons at the stop time. A nucleus is [A, Z]."""
        lib = self._lib
        self._model.random_state = np.random.PCG64(seed).state
        lib.rsys.ebeam = elab
        lib.rsys.bdist = impact_parameter
        lib.pots.dtimestep = stop_time
        lib.sys.ap, lib.sys.zp = projectile
        lib.sys.at, lib.sys.zt = target
        lib.inputs.prspflg, lib.inputs.trspflg = projectile[0] == 1, target[0] == 1
        for side, (mass_number, charge) in enumerate((projectile, target)):
            if mass_number == 1:
                lib.inputs.spityp[side], lib.inputs.spiso3[side] = _NUCLEON_TYPE, 2 * charge - 1
            else:
                lib.cascinit(charge, mass_number, side + 1)
        lib.urqmd(0)
        lib.chepevt()
        return self._records(stop_time)

    def _records(self, time: float) -> NDArray[np.void]:
        lib = self._lib
        count = int(lib.sys.npart)
        records = np.zeros(count, _core.particle_dtype)
        records["t"] = time
        records["p0"] = lib.coor.p0[:count]
        for axis in "xyz":
            records[axis] = getattr(lib.coor, f"r{axis}")[:count]
            frozen = getattr(lib.ffermi, f"ffermp{axis}")[:count]
            records[f"p{axis}"] = getattr(lib.coor, f"p{axis}")[:count] + frozen

        # The charges come from UrQMD's own types, since some resonances have no PDG code.
        sign, kind = np.sign(lib.isys.ityp[:count]), np.abs(lib.isys.ityp[:count])
        baryon = kind < _FIRST_MESON_TYPE
        strange_quarks = np.empty(count, int)
        strange_quarks[baryon] = lib.resonances.strres[kind[baryon] - _NUCLEON_TYPE]
        strange_quarks[~baryon] = lib.resonances.strmes[kind[~baryon] - _FIRST_MESON_TYPE]
        records["baryon_number"] = sign * baryon
        records["charge"] = lib.isys.charge[:count]
        records["strangeness"] = -sign * strange_quarks
        codes = lib.hepevt.idhep[:count]
        mixed = np.isin(codes, LONG_AND_SHORT_KAONS)
        records["pdgcode"] = np.where(mixed, _NEUTRAL_KAON * records["strangeness"], codes)
        records["spectator"] = (kind == _NUCLEON_TYPE) & (lib.isys.ncoll[:count] == 0)
        _put_spectators_on_shell(records)
        return records


def _put_spectators_on_shell(records: NDArray[np.void]) -> None:
    """Give the spectators, which are still bound, the energy of a free nucleon."""
    for species in hadrons.table().species:
        if species.pdgcode in (PROTON, NEUTRON):
            chosen = records["spectator"] & (records["pdgcode"] == species.pdgcode)
            square = sum(records[name][chosen] ** 2 for name in ("px", "py", "pz"))
            records["p0"][chosen] = np.sqrt(species.mass**2 + square)


def serve(connection: Connection, folder: str) -> None:
    """Answer each request, the arguments of ``Generator.run``, with its records."""
    os.chdir(folder)
    generator = Generator()
    try:
        while True:
            connection.send(generator.run(**connection.recv()))
    except (EOFError, ConnectionError):
        # A parent that was killed cannot tidy up.
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), sys.argv[2])
