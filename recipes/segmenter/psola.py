"""Pitch-synchronous overlap-add (Moulines and Charpentier, 1990): new pitch and timing in the speaker's own voice."""

import math

import torch
from torch import Tensor

from asrun.core.audio import SAMPLE_RATE
from asrun.dsp.spectra import HOP
from recipes.common.effects import smoothed, stretched

_SEARCH = 100  # Samples to either side in which to look for a glottal pulse: half the longest usual period.


def psola(speech: Tensor, source: Tensor, old_pitch: Tensor, new_pitch: Tensor, voiced: Tensor) -> Tensor:
    """Like `speech` in shape. The others have one value for each hop made; `source` is the hop that it comes from."""
    count, length = speech.shape
    cycles = (stretched(new_pitch, length).double() / SAMPLE_RATE).cumsum(1)
    marks = torch.searchsorted(cycles, torch.arange(int(cycles.max()) + 2.0).double().repeat(count, 1))
    marks = marks.clamp(max=length - 1)
    hops = marks // HOP

    # Each new period is centred on the strongest pulse within half a period of where it comes from.
    near = (stretched(source, length).gather(1, marks) * HOP).long()
    offsets = torch.arange(-_SEARCH, _SEARCH + 1)
    upright = smoothed(speech, 5) * speech.pow(3).sum(1, keepdim=True).sign()
    heights = upright.gather(1, (near[..., None] + offsets).clamp(0, length - 1).flatten(1)).view(*near.shape, -1)
    too_far = offsets.abs() > (SAMPLE_RATE / 2 / old_pitch.gather(1, hops))[..., None]
    pulse = offsets[heights.masked_fill(too_far, -math.inf).argmax(2)]
    shifts = near + torch.where(voiced.gather(1, hops), pulse, torch.randint_like(pulse, -40, 40)) - marks

    before, after = (
        speech.gather(1, (torch.arange(length) + shifts.gather(1, cycles.long() + step)).clamp(0, length - 1))
        for step in (0, 1)
    )
    return before.lerp(after, (math.pi / 2 * cycles.frac().float()).sin().square())
