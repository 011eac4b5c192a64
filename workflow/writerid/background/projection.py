"""What happens to a descriptor before the UBM sees it (section 3.1): RootSIFT, PCA, whitening, l2 normalisation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from writerid.arrays import Array
from writerid.kernels import affine, simd
from writerid.kernels.compiled import kernel
from writerid.kernels.simd import LANES, load, store

BATCH = 48  # rows that stay in the first-level cache between the steps


def root_sift(descriptors: Array) -> Array:
    """Hellinger normalisation: l1, then the square root of each entry."""
    return np.sqrt(descriptors / np.maximum(descriptors.sum(axis=1, keepdims=True), 1e-12))


@dataclass(frozen=True)
class Projection:
    """x -> l2((root(x) - mean) @ matrix). An empty matrix stands for no PCA."""

    root: bool
    mean: Array  # (input dimensions,)
    matrix: Array  # (input dimensions, output dimensions or 0)

    @cached_property
    def _panels(self) -> Array:
        spare_rows = -len(self.matrix) % LANES
        return affine.pack(np.pad(self.matrix, ((0, spare_rows), (0, 0))), -self.mean @ self.matrix)

    def __call__(self, descriptors: Array) -> Array:
        if descriptors.shape[1] != len(self.mean):
            raise ValueError(f"Expected descriptors of {len(self.mean)} dimensions, got {descriptors.shape[1]}")
        dimensions = self.matrix.shape[1] or len(self.mean)
        x = affine.pad_columns(descriptors)
        out = simd.aligned_empty(len(x), simd.round_up(dimensions))
        batch, mapped = simd.aligned_zeros(BATCH, x.shape[1]), simd.aligned_empty(BATCH, out.shape[1])
        _project(x, bool(self.root), self._panels, batch, mapped if len(self._panels) else batch, out)
        return out[:, :dimensions]


def fit_projection(descriptors: Array, root: bool = True, dimensions: int = 64, whiten: bool = True) -> Projection:
    """PCA of a sample of descriptors. `dimensions` 0 leaves the PCA out."""
    size = descriptors.shape[1]
    if not dimensions:
        return Projection(root, np.zeros(size), np.zeros((size, 0)))
    total, scatter = np.zeros(size), np.zeros((size, size))
    for start in range(0, len(descriptors), 1024):
        block = descriptors[start : start + 1024]
        block = (root_sift(block) if root else block).astype(np.float64)
        total += block.sum(axis=0)
        scatter += block.T @ block
    mean = total / len(descriptors)
    variances, axes = np.linalg.eigh(scatter / len(descriptors) - np.outer(mean, mean))
    variances, axes = variances[::-1][:dimensions], axes[:, ::-1][:, :dimensions]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])  # eigh's signs are arbitrary
    return Projection(root, mean, axes / np.sqrt(np.maximum(variances, 1e-9 * variances[0])) if whiten else axes)


@kernel
def _project(x: Array, root: bool, panels: Array, batch: Array, mapped: Array, out: Array) -> None:
    size, width = x.shape[1], out.shape[1]
    for start in range(0, len(x), BATCH):
        count = min(BATCH, len(x) - start)
        for row in range(count):
            source, total = (start + row) * size, simd.splat(0)
            for i in range(0, size, LANES):
                total = total + load(x, source + i)
            scale = simd.splat(np.float32(1) / max(simd.lane_sum(total), np.float32(1e-12)))
            for i in range(0, size, LANES):
                values = load(x, source + i)
                store(batch, row * size + i, simd.square_root(simd.maximum(values * scale, 0)) if root else values)
        affine.apply(batch, count, panels, mapped)
        for row in range(count):
            energy = simd.splat(0)
            for i in range(row * width, (row + 1) * width, LANES):
                energy = simd.multiply_add(load(mapped, i), load(mapped, i), energy)
            scale = simd.splat(np.float32(1) / max(np.sqrt(simd.lane_sum(energy)), np.float32(1e-12)))
            for i in range(row * width, (row + 1) * width, LANES):
                store(out, start * width + i, load(mapped, i) * scale)
