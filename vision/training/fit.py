"""Fits one network and writes it as ONNX: `python -m training.fit finder|inspector SCENES STEPS OUT`.

A further argument, the last step printed, takes up an interrupted run.
"""

import copy
import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .networks import Finder, Inspector
from .samples import finder_batches, inspector_batches, load_scenes

_binary_loss = functional.binary_cross_entropy_with_logits


def finder_loss(output: Tensor, truth: Tensor) -> Tensor:
    fine = functional.pixel_shuffle(output[:, :8], 2)
    near_things = 1 + 2 * functional.max_pool2d(
        functional.avg_pool2d(truth[:, :1], 2), 3, 1, 1
    ).repeat_interleave(2, 2).repeat_interleave(2, 3)
    solid = _binary_loss(fine[:, :1], truth[:, :1], near_things)
    core = _binary_loss(fine[:, 1:], truth[:, 1:2], near_things)
    coarse = _binary_loss(output[:, 8:], functional.avg_pool2d(truth[:, 2:], 2), reduction="none").mean(
        (0, 2, 3)
    )
    return solid + 3 * core + coarse[0] + 4 * coarse[1]


def inspector_loss(output: Tensor, classes: Tensor, masks: Tensor) -> Tensor:
    drawn = functional.pixel_shuffle(output[:, 11:].reshape(-1, 4, 12, 12), 2)[:, 0]
    return functional.cross_entropy(output[:, :11], classes, label_smoothing=0.005) + 4 * _binary_loss(
        drawn, masks
    )


class OrthogonalMomentum:
    """The Muon update, for convolutions too: it gets much further than Adam in a CPU's hour."""

    def __init__(self, weights: list[nn.Parameter]) -> None:
        self.momenta = {weight: torch.zeros_like(weight) for weight in weights}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weight, momentum in self.momenta.items():
            gradient, weight.grad = weight.grad, None
            if gradient is None:
                continue
            momentum.lerp_(gradient, 0.05)
            update = gradient.lerp(momentum, 0.95).flatten(1)
            update /= update.norm() + 1e-9
            for _ in range(5):
                gram = update @ update.T
                update = 3.4445 * update + (-4.775 * gram + 2.0315 * gram @ gram) @ update
            weight.mul_(1 - 0.02 * rate).sub_(update.view(weight.shape), alpha=rate)


def export(network: nn.Module, example: Tensor, path: Path) -> None:
    free = {2: "height", 3: "width"} if isinstance(network, Finder) else {0: "count"}
    frozen = copy.deepcopy(network).eval()
    torch.onnx.export(
        frozen,
        (example[:1],),
        path,
        dynamo=False,
        opset_version=13,
        input_names=["x"],
        dynamic_axes={"x": free},
    )


def main() -> None:
    name, scenes, steps, out = (
        sys.argv[1],
        load_scenes(Path(sys.argv[2])),
        int(sys.argv[3]),
        Path(sys.argv[4]),
    )
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    checkpoint = Path(sys.argv[2], f"{name}.weights")
    done = int(sys.argv[5]) if len(sys.argv) > 5 else 0
    rng = np.random.default_rng(done)
    network: nn.Module = Finder() if name == "finder" else Inspector()
    batches = finder_batches(rng, scenes, 16) if name == "finder" else inspector_batches(rng, scenes, 96)
    loss_of = finder_loss if name == "finder" else inspector_loss
    if done:
        network.load_state_dict(torch.load(checkpoint))
    network = network.to(memory_format=torch.channels_last)
    hidden = {weight for weight in network.parameters() if weight.ndim > 1 and len(weight) >= 16}
    muon = OrthogonalMomentum([weight for weight in network.parameters() if weight in hidden])
    adam = torch.optim.AdamW([weight for weight in network.parameters() if weight not in hidden])
    running = 0.0
    for step in range(done + 1, steps + 1):
        pace = min((step - done) / 100, 1, (steps - step) / (0.75 * steps) + 0.01)
        adam.param_groups[0]["lr"] = 0.004 * pace
        inputs, *truths = (torch.from_numpy(part) for part in next(batches))
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            output = network(inputs.contiguous(memory_format=torch.channels_last))
        loss = loss_of(output.float(), *truths)
        loss.backward()
        muon.step(0.012 * pace)
        adam.step()
        adam.zero_grad()
        running += loss.item()
        if step % 500 == 0 or step == steps:
            print(f"step {step}: loss {running / 500:.4f}", flush=True)
            running = 0.0
            export(network, inputs, out)
            torch.save(network.state_dict(), checkpoint)


if __name__ == "__main__":
    main()
