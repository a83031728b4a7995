"""The networks. Each takes raw inputs, scales them itself, and returns two logits."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import torch
from sklearn.decomposition import PCA
from torch import Tensor, nn

from spinodal.analysis.uncertain import UndeterminedError
from spinodal.learning.inputs import CHANNELS, HARMONICS, RAPIDITY_NODES

Batches = Callable[[], Iterator[Tensor]]


class Fitted(nn.Module):
    """A layer whose constants come from the training set, before any training."""

    def fit(self, batches: Batches) -> None:
        """Set the constants from inputs of this layer."""
        raise NotImplementedError


class Standardise(Fitted):
    """Gives each feature the mean zero and the variance one."""

    mean: Tensor
    scale: Tensor

    def __init__(self, *shape: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(shape))
        self.register_buffer("scale", torch.ones(shape))

    def fit(self, batches: Batches) -> None:
        """Set the mean and the scale."""
        count, sums = 0, torch.zeros(2, *self.mean.shape, dtype=torch.float64)
        for batch in batches():
            count += len(batch)
            sums += torch.stack([batch.double().sum(0), batch.double().square().sum(0)])
        mean, square = sums / count
        spread = (square - mean**2).clamp(min=0).sqrt()
        self.mean.copy_(mean)
        # A bin that is nearly always empty would otherwise turn its few counts into outliers.
        self.scale.copy_(spread.clamp(min=0.5 * float(spread.mean()) or 1))

    def forward(self, x: Tensor) -> Tensor:
        """Scale a batch."""
        return (x - self.mean) / self.scale


class PrincipalComponents(Fitted):
    """Projects on the directions of the largest variance, in units of their spread."""

    mean: Tensor
    loadings: Tensor
    spread: Tensor
    explained: Tensor

    def __init__(self, features: int, components: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("loadings", torch.zeros(components, features))
        self.register_buffer("spread", torch.ones(components))
        self.register_buffer("explained", torch.zeros(components))

    def fit(self, batches: Batches) -> None:
        """Find the components. A small training set has fewer, and the rest stay zero."""
        data = torch.cat(list(batches())).double().numpy()
        if not data.var(axis=0).any():
            raise UndeterminedError("all training events have the same distribution")
        pca = PCA(min(len(self.spread), len(data) - 1), svd_solver="covariance_eigh").fit(data)
        found = slice(pca.n_components_)
        self.mean.copy_(torch.tensor(pca.mean_))
        self.loadings[found] = torch.tensor(pca.components_.copy())
        self.spread[found] = torch.tensor(pca.explained_variance_).sqrt().clamp(min=1e-9)
        self.explained[found] = torch.tensor(pca.explained_variance_ratio_)

    def forward(self, x: Tensor) -> Tensor:
        """Project a batch."""
        return (x - self.mean) @ self.loadings.T / self.spread


class CloudPooling(Fitted):
    """Scales each point to [0, 1], maps it through shared layers, and averages over the event."""

    low: Tensor
    span: Tensor
    features = 64

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("low", torch.zeros(5))
        self.register_buffer("span", torch.ones(5))
        self.shared = nn.Sequential(
            nn.Linear(5, 32), nn.ReLU(True), nn.Linear(32, self.features), nn.ReLU(True)
        )

    def fit(self, batches: Batches) -> None:
        """Take the range from the first training event that has baryons, as the paper does."""
        for cloud in (cloud for batch in batches() for cloud in batch):
            if len(points := cloud[cloud[:, 5] > 0, :5]) > 1:
                self.low.copy_(points.amin(0))
                self.span.copy_((points.amax(0) - self.low).clamp(min=0.1))
                return

    def forward(self, x: Tensor) -> Tensor:
        """Pool a batch. The last feature is zero for padding, which then has no weight."""
        weights = x[..., 5] / x[..., 5].sum(1, keepdim=True).clamp(min=1)
        points = (x[..., :5] - self.low) / self.span
        # A few events at a time stay in the cache.
        step = max(8192 // x.shape[1], 1)
        pooled = zip(torch.split(weights, step), torch.split(points, step), strict=True)
        return torch.cat([(w[:, None] @ self.shared(p))[:, 0] for w, p in pooled])


class FirstConvolution(Fitted):
    """An ordinary 3 × 3 convolution of one channel, whose weights are learned in a whitened basis.

    Neighbouring pixels are nearly equal, so in their own basis the filters that see a sharp edge
    would take very long to learn.
    """

    whitening: Tensor

    def __init__(self, filters: int) -> None:
        super().__init__()
        self.register_buffer("whitening", torch.eye(9))
        self.mixing = nn.Linear(9, filters)

    def fit(self, batches: Batches) -> None:
        """Whiten the patches of the first training images."""
        patches = nn.functional.unfold(next(batches())[:, None], 3).mT.reshape(-1, 9).double()
        variances, directions = torch.linalg.eigh(patches.T @ patches / len(patches))
        floor = 1e-6 * float(variances.max()) or 1
        self.whitening.copy_((directions / (variances + floor).sqrt()).T)

    def forward(self, x: Tensor) -> Tensor:
        """Filter a batch of images."""
        filters = (self.mixing.weight @ self.whitening).reshape(-1, 1, 3, 3)
        images = x[..., None].movedim(-1, 1)
        return nn.functional.conv2d(images, filters, self.mixing.bias, padding=1)


class Symmetrised(nn.Module):
    """Averages a network over the eight turns and mirrorings of a square.

    Training takes one of them at random for each batch.
    """

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, x: Tensor) -> Tensor:
        """Classify a batch of images."""
        choices = [int(torch.randint(8, ()))] if self.training else range(8)
        views = ((x.mT if k >= 4 else x).rot90(k, (-2, -1)) for k in choices)
        return torch.stack([self.network(view) for view in views]).mean(0)


class _MeanAndMaximum(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return torch.cat([x.mean((2, 3)), x.amax((2, 3))], 1)


class FlowNetwork(nn.Module):
    """A set network that no rotation or mirroring of the event can change.

    It learns weights w(p_T, y) for the flow vectors Σ w exp(i n φ), and keeps their squares, which
    are correlations of all pairs. The harmonic n = 0 gives the spectra.
    """

    def __init__(self, mixtures: int = 4) -> None:
        super().__init__()
        cells = CHANNELS * len(RAPIDITY_NODES)
        self.mixing = nn.Parameter(torch.randn(HARMONICS - 1, cells, mixtures) / cells**0.5)
        inputs = cells + (HARMONICS - 1) * mixtures
        self.direct = nn.Linear(inputs, 2)
        self.head = nn.Sequential(
            nn.Linear(inputs, 64), nn.GELU(), nn.Dropout(0.3), nn.Linear(64, 2)
        )

        # The signal is far weaker than what random output weights would add.
        for weights in self.direct.weight, self.head[-1].get_parameter("weight"):
            nn.init.zeros_(weights)

    def forward(self, x: Tensor) -> Tensor:
        """Classify a batch, with and without the beam's direction reversed."""
        both = torch.cat([x, x.flip(-1)]).flatten(3)
        flows = torch.einsum("bpnc,ncm->bpnm", both[:, :, 1:], self.mixing).square().sum(1)
        features = torch.cat([both[:, 0, 0], flows.log1p().flatten(1)], 1)
        logits: Tensor = self.direct(features) + self.head(features)
        return logits.reshape(2, -1, 2).mean(0)


class StandardiseFlow(Standardise):
    """Scales flow vectors alike for both parts and both beam directions, to keep the symmetry."""

    def __init__(self) -> None:
        super().__init__(2, HARMONICS, CHANNELS, len(RAPIDITY_NODES))

    def fit(self, batches: Batches) -> None:
        """Fit to each event, its reverse and its quarter turns in each harmonic."""

        def turned() -> Iterator[Tensor]:
            for batch in batches():
                for view in (batch, batch.flip(-1)):
                    for _ in range(4):
                        view = view.clone()
                        view[:, :, 1:] = torch.stack([-view[:, 1, 1:], view[:, 0, 1:]], 1)
                        yield view

        super().fit(turned)


def paper_cnn(side: int, batch_norm: bool) -> list[nn.Module]:
    """Three convolutions with two poolings between them, then a small dense layer."""
    layers: list[nn.Module] = []
    for before, after, pooled in (1, 15, True), (15, 15, True), (15, 25, False):
        layers.append(nn.Conv2d(before, after, 3, padding=1) if layers else FirstConvolution(after))
        layers += [nn.BatchNorm2d(after)] if batch_norm else []
        layers += [nn.MaxPool2d(2)] if pooled else []
        layers.append(nn.ReLU())
    dense = nn.Linear(25 * (side // 4) ** 2, 10)
    return [*layers, nn.Flatten(), nn.Dropout(0.4), dense, nn.LeakyReLU(), nn.Linear(10, 2)]


class _Detail(nn.Module):
    """The middle of an image, and as a second channel its Laplacian, with large values compressed.

    So the faint ripples that a clump outside the plane sends through it weigh as much as a wall.
    """

    def forward(self, x: Tensor) -> Tensor:
        margin = round(0.18 * x.shape[-1]) - 1
        x = x[:, margin:-margin, margin:-margin]
        middle = x[:, 1:-1, 1:-1]
        around = x[:, 2:, 1:-1] + x[:, :-2, 1:-1] + x[:, 1:-1, 2:] + x[:, 1:-1, :-2]
        return torch.stack([3 * middle - 1, (30 * (around - 4 * middle)).asinh()], -1).movedim(
            -1, 1
        )


def symmetric_cnn() -> list[nn.Module]:
    """Convolutions pooled over the whole image, so that a clump counts wherever it lies."""
    layers: list[nn.Module] = [_Detail()]
    for step, (before, after) in enumerate(pairwise([2, 16, 32, 32, 48, 48, 64])):
        layers.append(nn.Conv2d(before, after, 3, padding=1, bias=False))
        layers += [nn.MaxPool2d(2)] if step % 2 == 0 else []
        layers += [nn.BatchNorm2d(after), nn.ReLU(True)]
    return [Symmetrised(nn.Sequential(*layers, _MeanAndMaximum(), nn.Linear(2 * after, 2)))]


def point_cloud() -> list[nn.Module]:
    """Layers shared by all points, their mean, and a dense network."""
    width = CloudPooling.features
    return [
        CloudPooling(),
        nn.BatchNorm1d(width),
        nn.Linear(width, 64),
        nn.ReLU(),
        nn.Linear(64, 2),
    ]


def paper_mlp(features: int) -> list[nn.Module]:
    """The paper's 200-100-2 network."""
    hidden = [nn.Linear(features, 200), nn.LeakyReLU(), nn.Linear(200, 100), nn.LeakyReLU()]
    return [*hidden, nn.Linear(100, 2)]
