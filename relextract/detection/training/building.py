"""Trains every part of the detector, in order."""

from dataclasses import dataclass

import torch

from relextract.detection.detector import Detector, score_meeting
from relextract.detection.training.burying import buried_exchanges
from relextract.detection.training.fit_context import fit_context, read_stretches
from relextract.detection.training.fit_cues import fit_cues
from relextract.detection.training.fit_decoding import fit_calibrator, fit_linker, fit_setting
from relextract.detection.training.fit_encoder import Sampler, fit_encoder
from relextract.detection.training.fit_judge import PassageSampler, fit_judge
from relextract.detection.training.sources import Talks
from relextract.detection.training.talk import EXCHANGES
from relextract.resources.progress import progress


@dataclass(frozen=True)
class Schedule:
    """How long to train. The steps are those of the shipped detector."""

    encoder_steps: int = 4000
    context_steps: int = 1200
    context_models: int = 3
    judge_steps: int = 1800
    bfloat16: bool = False


def train_detector(talks: Talks, schedule: Schedule, seed: int) -> Detector:
    """Only the confidence is fitted on the held-out talks, so that it reflects unseen meetings."""
    training, held_out, drills = talks
    cues, cue_scores = fit_cues(training, seed)
    setting = fit_setting(training, cue_scores, cues.general_words)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        sampler = Sampler(training, cue_scores, drills, cues.general_words, seed)
        encoder = fit_encoder(sampler, schedule.encoder_steps, schedule.bfloat16).eval()
        stretches = read_stretches(training, cue_scores, cues, encoder, seed)
        contexts = []
        for own_seed in range(seed, seed + schedule.context_models):
            torch.manual_seed(own_seed)
            contexts.append(fit_context(stretches, schedule.context_steps, own_seed))
        torch.manual_seed(seed)
        judge = fit_judge(
            lambda round: PassageSampler(training, cue_scores, cues.general_words, seed + round),
            schedule.judge_steps,
            schedule.bfloat16,
        )
    linker = fit_linker(stretches, contexts, seed)
    meetings = [*(talk.meeting for talk in held_out), *buried_exchanges(held_out, seed)]
    scored = [
        (meeting, score_meeting(meeting, cues, setting, encoder, contexts, judge))
        for meeting in progress(meetings, "Reading the held-out meetings")
    ]
    seen = frozenset(talk.meeting.id for talk in (*training, *held_out) if talk.domain != EXCHANGES)
    return Detector(cues, setting, encoder, contexts, judge, linker, fit_calibrator(scored, linker), seen)
