"""One collision, shared by the tests that only read it."""

import hypothesis
import pytest

import spinodal

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def start():
    return spinodal.initial.cascade(elab=3.5, seed=1)


@pytest.fixture(scope="session")
def fluid(start):
    return spinodal.Fluid.from_particles(start)


@pytest.fixture(scope="session")
def history(fluid):
    return spinodal.evolve(fluid, spinodal.eos.two_phase(), snapshots=[0, 3.0], image_time=3.0)


SMALL = {"projectile": "Ca", "target": "Ca", "spacing": 0.4}


@pytest.fixture(scope="session")
def calcium(tmp_path_factory):
    """A quick run with enough events to analyse."""
    out = tmp_path_factory.mktemp("calcium")
    spinodal.generate(
        out, SMALL | {"events": 60, "samples": 2, "test_particles": [1, 4]}, workers=1
    )
    return out
