"""Train the speech and music network for a set time, and write its checkpoint.

python -m recipes.segmenter.train ../shared/corpus/train BANK -o segmenter.pt
"""

import argparse
import math
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from recipes.segmenter.material import Material
from recipes.segmenter.network import Network
from recipes.segmenter.scenes import Scenes, mix

_MISSED_SPEECH_COST = 1.2
_CUTS = (1, 1, 1, 1, 1, 1, 4, 1, 1, 1, 1, 1, 1, 10)  # Some batches are cut up, so that short files are familiar.


def loss_of(network: Network, scenes: Scenes) -> Tensor:
    with torch.autocast(scenes.truth.device.type, torch.bfloat16, enabled=scenes.truth.is_cuda):
        logits = network(scenes.mel_power)
    costs = torch.tensor([[_MISSED_SPEECH_COST], [1.0]])
    return functional.binary_cross_entropy_with_logits(logits.float(), scenes.truth, scenes.weight, pos_weight=costs)


def cut(scenes: Scenes, pieces: int) -> Scenes:
    axes = (1, 2, 2)
    return Scenes(*(torch.cat(values.chunk(pieces, axis)) for values, axis in zip(scenes, axes, strict=True)))


def batches(material: Material, size: int) -> Iterator[Scenes]:
    """Each batch comes twice, a few steps apart, since mixing costs more than learning from it."""
    while True:
        yield from 2 * list(map(Scenes, *(values.split(size) for values in mix(material, 4 * size))))


def train(network: Network, material: Material, arguments: argparse.Namespace) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, betas=(0.9, 0.98), fused=True)
    supply = batches(material, arguments.batch)
    began, step, losses = time.monotonic(), 0, []
    while (done := (time.monotonic() - began) / arguments.seconds) < 1:
        optimiser.param_groups[0]["lr"] = arguments.rate * min(1, (step + 1) / 100) * (1 + math.cos(math.pi * done)) / 2
        loss = loss_of(network, cut(next(supply), _CUTS[step % len(_CUTS)]))
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        losses.append(loss.detach())
        step += 1
        if step % 250 == 0:
            print(f"step {step}, {done:.0%} done: loss {torch.stack(losses[-250:]).mean():.4f}", flush=True)
            torch.save(network.state_dict(), arguments.output)
    torch.save(network.state_dict(), arguments.output)


@torch.no_grad()
def report(network: Network, material: Material, batch: int) -> None:
    """Missed and false frames at each threshold, on speakers, tracks and noises that training never heard."""
    scenes = Scenes(*map(torch.cat, zip(*(mix(material, batch) for _ in range(8)), strict=True)))
    probabilities = network.eval()(scenes.mel_power).sigmoid()
    for index, kind in enumerate(("speech", "music")):
        probability, truth, weight = (values[:, index] for values in (probabilities, scenes.truth, scenes.weight))
        for threshold in (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9):
            missed = (probability[(truth == 1) & (weight == 1)] <= threshold).float().mean()
            false = (probability[truth == 0] > threshold).float().mean()
            print(f"{kind} above {threshold}: {missed:.2%} missed, {false:.2%} false")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="each with speech, voices, music or noise.jsonl")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--resume", type=Path, help="a checkpoint to start from")
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--batch", type=int, default=64, help="scenes of 16 s")
    parser.add_argument("--rate", type=float, default=3e-3, help="peak learning rate")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    torch.manual_seed(arguments.seed)
    torch.backends.cudnn.benchmark = True
    torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
    network = Network().to(memory_format=torch.channels_last)
    if arguments.resume:
        network.load_state_dict(torch.load(arguments.resume))
    train(network, Material(arguments.folders, held_out=False, scale=arguments.batch), arguments)
    report(network, Material(arguments.folders, held_out=True, scale=max(1, arguments.batch // 8)), arguments.batch)


if __name__ == "__main__":
    main()
