"""A sample's histograms against NumPy's and SciPy's."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from spinodal import decay, features, sample


@pytest.mark.parametrize("count", [0, 1, 2, 3, 33, 34, None])
def test_histograms_count_the_participants(history, count):
    final = decay(sample(history.surface, 3))
    final = final[np.random.default_rng(1).permutation(len(final))[:count]]
    found = features.histograms(final)
    final = final[~final.spectator]
    baryons = final[final.baryon_number > 0]

    image = np.histogram2d(baryons.px, baryons.py, [features.MOMENTUM_EDGES] * 2)[0]
    np.testing.assert_array_equal(found["momentum_image"], image)
    proton = np.sign(final.pdgcode) * (abs(final.pdgcode) == 2212)
    for name, weights in ("rapidity_baryons", final.baryon_number), ("rapidity_protons", proton):
        expected = np.histogram(
            final.rapidity.clip(-3, 3), features.RAPIDITY_EDGES, weights=weights
        )[0]
        np.testing.assert_array_equal(found[name], expected)

    gaps = pdist(np.transpose([baryons.px, baryons.py, baryons.pz])) / 2
    assert found["pairs"] == len(gaps)
    # Single precision moves about one pair in a million across an edge.
    moved = abs(found["pair_histogram"] - np.histogram(gaps, features.PAIR_EDGES)[0]).sum()
    assert moved <= 2e-5 * len(gaps)


def test_a_large_sample_is_thinned_evenly(history, monkeypatch):
    final = decay(sample(history.surface, 20))
    whole = features.histograms(final)
    monkeypatch.setattr(features, "MAX_PAIR_BARYONS", 3000)
    thinned = features.histograms(final)
    assert thinned["pairs"] <= 3000**2 / 2
    shares = [found["pair_histogram"].cumsum() / found["pairs"] for found in (whole, thinned)]
    np.testing.assert_allclose(*shares, atol=0.03)
