"""The network, a small U-Net (Ronneberger et al., 2015), and its training. Only this module needs PyTorch."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from writerid.arrays import Array, load_arrays
from writerid.experiments.ink.canvas import SIDE
from writerid.files import atomic
from writerid.ink.network import KINDS, TURN_SHARES, TURNS, WRITING

WIDTHS = 16, 24, 32, 48, 64  # channels at a half, a quarter, ... of the view's resolution
CROP, BATCH = 192, 16
TURN_WEIGHT = 0.12
MISSED_BY_LAYOUT = 0.03
# How well each kind (writing, print, other) explains each of the labels in scenes.py.
FITS = torch.tensor([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 1], [MISSED_BY_LAYOUT, 1, 1], [1, 1, 1]])
COSTS = torch.tensor([1, 2, 1, 1.3, 1, 0])  # print that is kept makes two writers alike
FILTER_RATE, OTHER_RATE, DECAY = 0.018, 0.004, 0.03


def layer(inputs: int, outputs: int, stride: int = 1, side: int = 3) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, side, stride, (side - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs, momentum=0.02), nn.ReLU(inplace=True))


class UNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = layer(2, WIDTHS[0], stride=2, side=4)
        self.down = nn.ModuleList(nn.Sequential(layer(a, b, stride=2), layer(b, b)) for a, b in pairwise(WIDTHS))
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in pairwise(WIDTHS[1:]))
        self.up = nn.ModuleList(layer(width, width) for width in WIDTHS[1:-1])
        self.kinds, self.turns = nn.Conv2d(WIDTHS[1], 4 * KINDS, 1), nn.Conv2d(WIDTHS[3], TURNS, 1)

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of the kinds for each 2 by 2 pixels, and of the turns for each 16 by 16."""
        features, levels = self.first(views / 255), []
        for down in self.down:
            levels.append(features := down(features))
        for depth in reversed(range(len(self.up))):
            coarser = functional.interpolate(self.narrow[depth](features), scale_factor=2.0)
            levels[depth] = features = self.up[depth](levels[depth] + coarser)
        return functional.pixel_shuffle(self.kinds(features), 2), self.turns(levels[2])


def fit_network(scenes: Sequence[str], network: str, steps: int, seed: int, threads: int) -> None:
    torch.set_num_threads(threads)
    torch.manual_seed(seed)
    net = UNet().to(memory_format=torch.channels_last)
    filters = [weight for weight in net.parameters() if weight.ndim == 4 and weight.shape[-1] > 1]
    momenta = [torch.zeros_like(weight) for weight in filters]
    adam = torch.optim.Adam([weight for weight in net.parameters() if weight.shape[2:] < (2,)], betas=(0.9, 0.98))
    recent = torch.zeros(2)
    for step, batch in zip(range(steps), batches(scenes, seed), strict=False):
        pace = min((step + 1) / 100, 1, (1 - step / steps) / 0.7)
        net.zero_grad()
        losses = losses_of(net, *batch)
        (losses[0] + TURN_WEIGHT * losses[1]).backward()
        adam.param_groups[0]["lr"] = pace * OTHER_RATE
        adam.step()
        for weight, momentum in zip(filters, momenta, strict=True):
            muon_step(weight, momentum, pace * FILTER_RATE)
        recent += losses.detach()
        if step % 250 == 249:
            print(f"Step {step + 1}: losses of kinds and turns {(recent / 250).numpy().round(4)}", flush=True)
            recent.zero_()
    with atomic(network) as partial:
        names = {"input_names": ["views"], "output_names": ["kinds", "turns"]}
        free_size = {"views": {2: "height", 3: "width"}}
        torch.onnx.export(net.eval(), (batch[0][:1],), partial, **names, dynamic_axes=free_size, dynamo=False)


def losses_of(net: UNet, views: Tensor, labels: Tensor, weights: Tensor, true_turns: Tensor) -> Tensor:
    kinds, turns = net(views)
    likelihoods = (kinds.contiguous().softmax(1) * FITS[labels].permute(0, 3, 1, 2)).sum(1)
    # A lone label or stamp matters more than its few pixels say.
    weights = COSTS[labels] * weights / (weights.sum((1, 2), keepdim=True) + 100).sqrt()
    writing = functional.avg_pool2d((labels == WRITING).float(), 8).clamp(max=0.1)
    surprise = -(turns.log_softmax(1) * true_turns[..., None, None]).sum(1)
    return torch.stack(
        [
            -(weights * (likelihoods + 1e-6).log()).sum() / weights.sum(),
            (writing * surprise).sum() / (writing.sum() + 1),
        ]
    )


@torch.no_grad()
def muon_step(weight: Tensor, momentum: Tensor, rate: float) -> None:
    """Momentum made orthogonal by Newton-Schulz steps (Jordan et al., 2024). PyTorch's own takes no filters."""
    assert weight.grad is not None
    update = weight.grad.add(momentum.mul_(0.9).add_(weight.grad), alpha=0.9).flatten(1)
    update = update / (update.norm() + 1e-9)
    for _ in range(5):
        gram = update @ update.T
        update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
    weight.mul_(1 - rate * DECAY).sub_(update.view(weight.shape), alpha=rate)


def batches(files: Sequence[str], seed: int) -> Iterator[tuple[Tensor, ...]]:
    random, sets = np.random.default_rng(seed), [load_arrays(file) for file in files]
    rows = [(scenes, row) for scenes in sets for row in range(len(scenes["views"]))]

    def example(scenes: dict[str, Array], row: int) -> tuple[Array, ...]:
        (top, left), turn = random.integers((SIDE - CROP) // 2 + 1, size=2), random.choice(TURNS, p=TURN_SHARES)
        view = scenes["views"][row, :, 2 * top : 2 * top + CROP, 2 * left : 2 * left + CROP]
        cells = np.s_[row, top : top + CROP // 2, left : left + CROP // 2]
        pictures = (
            np.rot90(each, turn, (-2, -1)) for each in (view, scenes["labels"][cells], scenes["weights"][cells])
        )
        return *pictures, np.eye(TURNS)[turn] if scenes["upright"][row] else np.full(TURNS, 1 / TURNS)

    while True:
        for chosen in random.permutation(len(rows))[: len(rows) // BATCH * BATCH].reshape(-1, BATCH):
            examples = [example(*rows[index]) for index in chosen]
            views, labels, weights, turns = (torch.from_numpy(np.array(part)) for part in zip(*examples, strict=True))
            yield (
                views.float().contiguous(memory_format=torch.channels_last),
                labels.long(),
                weights / 255,
                turns.float(),
            )
