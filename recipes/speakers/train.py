"""Train heads side by side on the same passes of the frozen encoder, for a fixed time.

python -m recipes.speakers.train encoder.npz OUT --voices V.jsonl... --music M.jsonl... --noise N.jsonl...
"""

import argparse
import json
import time
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import average_precision_score, roc_curve
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.swa_utils import get_ema_multi_avg_fn

from recipes.common.bank import Bank, load_clips, read_manifests
from recipes.speakers.frozen import FrozenEncoder
from recipes.speakers.network import DIMENSIONS, Design, Head
from recipes.speakers.scenes import SceneMixer, Scenes
from recipes.speakers.voices import VoiceBank, split

WINDOW_FRAMES = (50, 125, 200, 200, 250, 250, 300)
SCALE = 30


def pooled(vectors: Tensor, spans: Tensor) -> Tensor:
    """One unit vector for each row of window, first frame, end frame."""
    totals = functional.pad(vectors.cumsum(1), (0, 0, 1, 0))
    return functional.normalize(totals[spans[:, 0], spans[:, 2]] - totals[spans[:, 0], spans[:, 1]])


def excerpts(turns: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Each turn whole, parts of it in proportion to its length, and its two edges, where changes are placed."""
    parts = turns.repeat(1 + (turns[:, 2] - turns[:, 1]) // 20, axis=0)
    room = parts[:, 2] - parts[:, 1]
    length = np.minimum(np.exp(random.uniform(np.log(5), np.log(50), len(parts))).astype(int), room)
    parts[:, 1] += random.integers(room - length + 1)
    parts[:, 2] = parts[:, 1] + length
    openings, closings = turns.copy(), turns.copy()
    openings[:, 2] = np.minimum(turns[:, 1] + 5, turns[:, 2])
    closings[:, 1] = np.maximum(turns[:, 2] - 5, turns[:, 1])
    return np.concatenate([turns, parts, openings, closings])


class HeadTrainer:
    """One head, with its class centres, optimiser and running average."""

    def __init__(self, design: Design, voices: VoiceBank) -> None:
        self.design, self.head, self.average = design, Head(design), Head(design).eval()
        # Plain gradient descent from zero: Adam would let the centres of rarely heard voices drift between visits.
        self.centres = torch.zeros(voices.tracts * len(voices), DIMENSIONS, requires_grad=True)
        self._people = len(voices)
        self._weights, self._averages = list(self.head.parameters()), list(self.average.parameters())
        matrices, others = (
            [weight for weight in self._weights if (weight.ndim == 2) == flat] for flat in (True, False)
        )
        self._optimisers = (
            (torch.optim.Muon(matrices, weight_decay=design.decay, adjust_lr_fn="match_rms_adamw"), design.rate),
            (torch.optim.AdamW(others, fused=True), design.rate),
            (torch.optim.SGD([self.centres]), design.centre_rate),
        )

    def step(self, layers: Tensor, scenes: Scenes, spans: Tensor, progress: float) -> Tensor:
        """One step of additive-margin softmax (Wang et al., 2018), with less margin and weight for short spans."""
        with torch.autocast(layers.device.type, layers.dtype, enabled=layers.is_cuda):
            vectors, change, solo = self.head(layers)
        classes = spans[:, 4] * self._people + spans[:, 3]
        evidence = ((spans[:, 2] - spans[:, 1]) / 25).clamp(0.1, 1)
        logits = SCALE * pooled(vectors, spans) @ self.centres.T
        margins = SCALE * self.design.margin * min(4 * progress, 1) * evidence
        logits = logits.scatter_add(1, classes[:, None], -margins[:, None])
        speaker_loss = (functional.cross_entropy(logits, classes, reduction="none") * evidence).sum() / evidence.sum()
        cues = functional.binary_cross_entropy_with_logits
        (speaker_loss + 8 * cues(change, scenes.change) + cues(solo, scenes.solo)).backward()

        nn.utils.clip_grad_norm_(self._weights, 5.0)
        for optimiser, rate in self._optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(0.1 + progress / 0.02, 1, (1.02 - progress) / 0.7)
            optimiser.step()
            optimiser.zero_grad()
        self.centres.data.renorm_(2, 0, 1)
        get_ema_multi_avg_fn(0.99)(self._averages, self._weights, None)
        return speaker_loss.detach()

    @torch.no_grad()
    def rivals(self) -> np.ndarray:
        centres = functional.normalize(self.centres[: self._people])
        return (centres @ centres.T).topk(min(25, self._people)).indices[:, 1:].cpu().numpy()

    @torch.no_grad()
    def validate(self, validation: list[tuple[Tensor, Scenes]], origins: np.ndarray) -> str:
        """The equal error rate between turns of 1 s or more, within one corpus and language, and change precision."""
        outputs = [self.average(layers.float()) for layers, _ in validation]
        turns = [scenes.turns[scenes.turns[:, 2] - scenes.turns[:, 1] >= 12] for _, scenes in validation]
        vectors = torch.cat(
            [pooled(output[0], torch.tensor(rows)) for output, rows in zip(outputs, turns, strict=True)]
        )
        window = np.concatenate([rows[:, 0] + 1000 * index for index, rows in enumerate(turns)])
        person = np.concatenate(turns)[:, 3]
        trials = (window[:, None] < window) & (origins[person, None] == origins[person])
        false, true, _ = roc_curve((person[:, None] == person)[trials], (vectors @ vectors.T).cpu().numpy()[trials])
        changes = torch.cat([scenes.change.flatten() for _, scenes in validation]).cpu()
        precision = average_precision_score(changes, torch.cat([output[1].flatten() for output in outputs]).cpu())
        spread = torch.linalg.eigvalsh(vectors.T @ vectors)
        used = spread.sum() ** 2 / spread.square().sum()
        return f"EER {100 * np.maximum(false, 1 - true).min():.2f}, change AP {100 * precision:.1f}, rank {used:.0f}"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", type=Path)
    parser.add_argument("out", type=Path)
    for kind in ("voices", "music", "noise"):
        parser.add_argument(f"--{kind}", type=Path, nargs="+", required=True)
    parser.add_argument("--designs", type=json.loads, default=[{}], help="a JSON list of changes to the design")
    parser.add_argument("--seconds", type=float, default=378)
    parser.add_argument("--batch", type=int, default=9000, help="frames in a step")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    torch.manual_seed(0)
    torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
    torch.set_float32_matmul_precision("high")
    encoder = FrozenEncoder(arguments.encoder, torch.bfloat16 if torch.cuda.is_available() else torch.float32)
    music, noise = (Bank(load_clips(read_manifests(paths))) for paths in (arguments.music, arguments.noise))
    training, kept = split(read_manifests(arguments.voices))
    voices, held_out_voices = VoiceBank(training, augmented=True), VoiceBank(kept, augmented=False)
    mixer, validation_mixer = (
        SceneMixer(voices, music, noise, seed=0),
        SceneMixer(held_out_voices, music, noise, seed=1),
    )
    held_out_scenes = [validation_mixer.mix(arguments.batch // 200, 200) for _ in range(1 + arguments.batch // 900)]
    spread, mean = torch.std_mean(encoder(held_out_scenes[0].bands).float(), (1, 2), keepdim=True)

    def encode(scenes: Scenes) -> Tensor:
        layers = encoder(scenes.bands)
        return ((layers - mean) / spread).to(layers.dtype)

    validation = [(encode(scenes), scenes) for scenes in held_out_scenes]
    trainers = [HeadTrainer(Design(**changes), voices) for changes in arguments.designs]
    print(f"{len(voices)} people to train on, {len(held_out_voices)} kept back", flush=True)
    random, began, step, reports = np.random.default_rng(0), time.monotonic(), 0, 0
    while reports < 4:
        progress, frames = min((time.monotonic() - began) / arguments.seconds, 1), random.choice(WINDOW_FRAMES)
        scenes = mixer.mix(max(arguments.batch // frames, 1), int(frames))
        spans, layers = torch.tensor(excerpts(scenes.turns, random)), encode(scenes)
        losses = [trainer.step(layers, scenes, spans, progress) for trainer in trainers]
        if (step := step + 1) % 200 == 0:
            mixer.rivals = trainers[0].rivals()
        if 4 * progress >= reports + 1:
            reports += 1
            for index, (trainer, loss) in enumerate(zip(trainers, losses, strict=True)):
                state = {"design": asdict(trainer.design), "weights": trainer.average.state_dict()}
                torch.save(state | {"mean": mean, "spread": spread}, arguments.out / f"head-{index}.pt")
                print(
                    f"step {step} head {index} loss {loss:.2f} {trainer.validate(validation, held_out_voices.origins)}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
