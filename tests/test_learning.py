"""The classifiers: planted signals, symmetries, leaks, files and resuming."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import SMALL
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from test_cli import call
from test_fluctuations import gas

import spinodal
from spinodal.analysis import from_particles, load
from spinodal.learning import Training, catalogue, fitting, inputs, load_model, train
from spinodal.learning.attribution import attribution
from spinodal.learning.examples import collect, split
from spinodal.learning.scores import score
from spinodal.learning.sets import set_accuracy

MOMENTUM_MODELS = [
    "momentum-cnn",
    "point-cloud",
    "pair-mlp",
    "pair-pca",
    "rapidity-mlp",
    "particle-set",
]


@pytest.fixture(scope="module", autouse=True)
def _one_thread():
    torch.set_num_threads(1)


def planted(seed, events=150):
    """Two gases, of which the first is wider along the beam and across it."""
    random = np.random.default_rng(seed)

    def wide():
        event = gas(random, random.integers(60, 80), 10, width=0.9)
        event["px"], event["py"] = 1.5 * event["px"], 1.5 * event["py"]
        event["p0"] = np.sqrt(0.938**2 + sum(event[p] ** 2 for p in ("px", "py", "pz")))
        return event

    narrow = [gas(random, random.integers(60, 80), 10, width=0.5) for _ in range(events)]
    return from_particles({"wide": [wide() for _ in range(events)], "narrow": narrow})


@pytest.fixture(scope="module")
def signal():
    return planted(1)


@pytest.mark.parametrize("model", MOMENTUM_MODELS)
def test_a_planted_signal_is_found(signal, model):
    trained = train(signal, model, controls=False, epochs=20)
    assert trained.score.accuracy > 0.85
    assert trained.score.states == 60
    low, high = trained.result["multiplicity_alone"]["interval"]
    assert low < 0.5 < high


def test_finer_bins_come_from_the_particles(calcium):
    events = load(calcium)
    stored, fine = (
        collect(events, kind, ["maxwell"], 3.5, 4).tensor()
        for kind in (inputs.MOMENTUM_IMAGE, inputs.finer_momentum_image(40))
    )
    assert fine.reshape(-1, 20, 2, 20, 2).sum((2, 4)).numpy() == pytest.approx(stored.numpy())


@pytest.mark.parametrize("model", ["image-cnn", "image-symmetric", "max-density"])
def test_a_planted_clump_is_found_and_looked_at(calcium, tmp_path, monkeypatch, model):
    events = load(calcium)
    read, random = events.read, np.random.default_rng(0)
    places = random.integers(35, 62, (len(events.tables["fluid"]), 2))

    def with_clumps(tree, branch, rows):
        values = np.concatenate(list(read(tree, branch, rows)))
        for image, row in zip(values, rows, strict=True):
            if branch == "density_xy" and events.tables["fluid"]["eos"][row] == 0:
                image[tuple(slice(k, k + 4) for k in places[row])] = 1.5
        yield values

    monkeypatch.setattr(events, "read", with_clumps)
    result = train(events, model, tmp_path, controls=False, epochs=4).result
    assert result["auc"] > 0.95
    if model != "max-density":
        assert result["clumps"]["attribution_near_clumps"][0] > 0.3
        assert result["clumps"]["area_near_clumps"][0] < 0.01
        assert (tmp_path / "attribution.png").exists()


def test_attributions_add_up_to_the_change_of_the_log_odds(history):
    from scipy.ndimage import gaussian_filter

    network, image = (
        fitting.build(catalogue.recipe("image-cnn"), 3),
        inputs.normalised(history.image),
    )
    parts = attribution(network, image, steps=64)
    with torch.no_grad():
        ends = fitting.forward(network, torch.tensor(np.array([image, gaussian_filter(image, 5)])))
    assert parts.sum() == pytest.approx(float(ends[0] - ends[1]), abs=0.01 * np.abs(parts).sum())


def test_memorising_an_initial_state_does_not_pay():
    # Five identical samples of each state: a split by sample would score 100%.
    random = np.random.default_rng(2)
    classes = {
        name: [e for s in range(100) for e in [gas(random, 12) | {"state_id": s + first}] * 5]
        for name, first in (("a", 0), ("b", 100))
    }
    result = train(from_particles(classes), "pair-mlp").result
    assert result["history"][-1]["training_accuracy"] > 0.85
    assert result["states"] == 40
    assert len(result["controls"]) == 2
    for found in result, *result["controls"].values():
        low, high = found["interval"]
        # 99.9% instead of 95%.
        assert abs(found["accuracy"] - 0.5) < 1.7 * (high - low) / 2
        assert high - low > 0.2


@settings(max_examples=25)
@given(st.integers(5, 30), st.integers(0, 9), st.integers(0, 9), st.integers(1, 3))
def test_no_initial_state_is_in_two_sets(paired, first_alone, second_alone, samples):
    event = gas(np.random.default_rng(0), 2)
    states = {"a": range(-first_alone, paired), "b": range(paired + second_alone)}
    events = from_particles(
        {name: [event | {"state_id": s} for s in own] * samples for name, own in states.items()}
    )
    examples = collect(events, inputs.CLOUD, ["a", "b"], 0, 1)
    sets = vars(split(examples)).values()
    assert sum(len(set(part.states)) for part in sets) == paired + first_alone + second_alone
    assert sum(map(len, sets)) == len(examples)
    assert all(0 < part.is_first.mean() < 1 for part in sets)


def test_scaling_and_components_come_from_the_training_set_alone(signal):
    data = split(collect(signal, inputs.PAIRS, ["wide", "narrow"], 0, 1)).training.tensor().numpy()
    scaler, pca = (
        train(signal, m, controls=False, epochs=1).model.network[0]
        for m in ("pair-mlp", "pair-pca")
    )
    assert scaler.mean.numpy() == pytest.approx(data.mean(axis=0), abs=1e-7)
    reference = PCA(2, whiten=True, svd_solver="full").fit_transform(data)
    assert pca(torch.tensor(data))[:, :2].abs().numpy() == pytest.approx(abs(reference), abs=2e-3)


def odds(model, events, fitted_to=None):
    recipe = catalogue.recipe(model)
    network = fitting.build(recipe, 5)
    with fitting.seeded(5):
        for weights in network.parameters():
            torch.nn.init.normal_(weights, std=0.25)
    network[0].fit(collect(fitted_to, recipe.input, ["wide"], 0, 1).tensors)
    examples = collect(from_particles({"a": events}), recipe.input, ["a"], 0, 1)
    return fitting.log_odds(network, examples[np.argsort(examples.table["row"])])


def test_padding_and_order_do_not_change_a_cloud(signal):
    random = np.random.default_rng(3)
    small, large = gas(random, 7), gas(random, 300)
    backwards = {name: column[::-1] for name, column in small.items()}
    [alone] = odds("point-cloud", [small], signal)
    padded, other, turned, empty = odds(
        "point-cloud", [small, large, backwards, gas(random, 0)], signal
    )
    assert [padded, turned] == pytest.approx([alone] * 2, abs=1e-6)
    assert abs(other - alone) > 1e-4
    assert np.isfinite(empty)


def test_the_set_network_has_the_symmetries_of_a_collision(signal):
    random = np.random.default_rng(4)
    event = gas(random, 50, 20)
    turned = (event["px"] + 1j * event["py"]) * np.exp(0.7j)
    changes = [
        {},
        {"px": turned.real, "py": turned.imag},
        {"py": -event["py"]},
        {"pz": -event["pz"]},
    ]
    *same, other = odds(
        "particle-set", [*(event | c for c in changes), gas(random, 50, 20)], signal
    )
    assert same == pytest.approx([same[0]] * 4, abs=1e-4)
    assert abs(other - same[0]) > 1e-2


def test_the_symmetric_image_network_ignores_turns_and_mirrors(history):
    network = fitting.build(catalogue.recipe("image-symmetric")).eval()
    image = torch.tensor(history.image)
    with torch.no_grad():
        *same, other = fitting.forward(
            network, torch.stack([image, image.T, image.flip(0), 2 * image])
        )
    assert np.ptp(same) < 1e-6
    assert abs(other - same[0]) > 1e-4


def test_scores_agree_with_scikit_learn_and_their_intervals_cover():
    random, hits = np.random.default_rng(5), []
    # Unequal classes, with eight correlated samples of each state.
    is_first, states = np.arange(1600) < 480, np.arange(1600) // 8
    for _ in range(400):
        noise = np.repeat(random.normal(0, 0.8, 200), 8) + random.normal(0, 0.6, 1600)
        values = np.where(is_first, 0.5, -0.5) + noise
        found = score(values, is_first, states)
        truths = stats.norm.cdf([0.5, 0.5**0.5])
        limits = np.transpose([found.interval, found.auc_interval])
        hits.append((limits[0] < truths) & (truths < limits[1]))
    assert np.mean(hits, axis=0) == pytest.approx(0.95, abs=0.03)
    assert found.accuracy == pytest.approx(balanced_accuracy_score(is_first, values > 0))
    assert score(values.round(), is_first, states).auc == pytest.approx(
        roc_auc_score(is_first, values.round())
    )
    perfect = score(is_first - 0.5, is_first, states)
    assert perfect.interval == pytest.approx((200 / (200 + 1.96**2), 1), abs=1e-4)


def test_sets_of_events_add_up_as_the_square_root():
    is_first = np.arange(6000) % 2 == 0
    values = np.random.default_rng(6).normal(np.where(is_first, 0.15, -0.15))
    found = set_accuracy(values, is_first, np.arange(6000) // 2)
    exact = stats.norm.cdf(0.15 * np.sqrt(found.sizes))
    assert found.sizes[-1] == 512
    assert np.all(np.abs(found.accuracies - exact) < 4 * np.array(found.errors) + 0.002)
    assert found.events_for_95_percent == pytest.approx((1.645 / 0.15) ** 2, rel=0.4)


def test_a_stopped_training_resumes_to_the_same_model(signal, tmp_path):
    training = Training(signal, "momentum-cnn", epochs=4)
    whole = training.run()

    def stop_at(limit):
        def progress(done, total):
            seen.append(done)
            if done >= limit:
                raise KeyboardInterrupt

        return progress

    for limit in 20, 50:
        seen = []
        with pytest.raises(KeyboardInterrupt):
            training.run(tmp_path, stop_at(limit))
    assert seen[0] >= 16
    assert training.run(tmp_path).result == whole.result
    assert training.run(tmp_path, stop_at(0)).result == whole.result
    assert not list(tmp_path.glob("checkpoint*"))
    assert (
        train(signal, "momentum-cnn", epochs=4, seed=2, controls=False).result["history"]
        != whole.result["history"]
    )
    with pytest.raises(ValueError, match="differs in its seed, events"):
        train(planted(2), "momentum-cnn", tmp_path, epochs=4, seed=2)


def test_a_saved_model_classifies_other_events(signal, tmp_path):
    trained = train(signal, "particle-set", controls=False)
    trained.model.save(tmp_path / "mine.safetensors")
    model = load_model(tmp_path / "mine.safetensors")
    again = model.apply(signal)
    assert again.score.accuracy == trained.score.accuracy
    assert again.notes == ["240 initial states are left out, since the model has seen them."]
    random = np.random.default_rng(7)
    unknown = model.apply(from_particles({"data": [gas(random, 70, 10, 0.5) for _ in range(20)]}))
    assert unknown.score is None
    assert unknown.verdicts["data"].favours == "narrow"


def test_a_pickle_is_not_a_model(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "model.safetensors").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(ValueError, match="not written by spinodal train"):
        load_model(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_the_commands_train_and_apply(calcium, tmp_path):
    result = call(
        "train", calcium, "--model", "pair-pca", "--epochs", "2", "--json", folder=tmp_path
    )
    assert result.returncode == 0, result.stderr
    found = json.loads(result.stdout, parse_constant=pytest.fail)
    assert found["interval"][0] < found["accuracy"] < found["interval"][1]
    assert (found["test_particles"], found["states"]) == (4, 12)
    pictures = {path.stem for path in (tmp_path / found["out"]).glob("*.png")}
    assert pictures >= {"training", "sets", "pairs", "loadings", "components", "confident"}

    other = SMALL | {"events": 4, "seed": 2, "test_particles": 4, "gradient_length": 0.04}
    spinodal.generate(tmp_path / "other", other, workers=1)
    result = call("apply", found["out"], "other", folder=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "from 4 initial states" in result.stdout
    assert "gradient_length is 0.04 instead of 0.033" in result.stdout
    with pytest.raises(ValueError, match="at least 5 initial states in each class, and one has 4"):
        train(tmp_path / "other", "pair-mlp")


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("resnet", {}, "there is no model 'resnet', only image-cnn"),
        ("image-cnn", {}, "only a run has"),
        (
            "pair-mlp",
            {"test_particles": 20},
            "there is no test_particles = 20: these events have 1",
        ),
        ("pair-mlp", {"bins": 40}, "only momentum-cnn"),
        ("pair-mlp", {"epochs": 0}, "epochs = 0"),
        ("pair-mlp", {"eos": ["wide", "wide"]}, "two different names"),
    ],
)
def test_bad_requests_are_named(signal, model, options, message):
    with pytest.raises(ValueError, match=message):
        train(signal, model, **options)


def test_without_torch_the_cumulants_work_and_training_names_the_extra():
    script = (
        "import sys, spinodal; print(spinodal.analysis.cumulants(range(9)).value[0]); "
        "assert 'torch' not in sys.modules; sys.modules['torch'] = None; spinodal.learning"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "4.0\n"
    assert "pip install '.[ml]'" in result.stderr
