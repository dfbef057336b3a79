"""The trained parts of detection together, saved and loaded as one."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from torch import Tensor, nn

from relextract.corpora.meeting import Meeting
from relextract.corpora.speech import clean_speech
from relextract.detection.v1.context import ContextModel, describe, worth_reading
from relextract.detection.v1.cues import CueModel
from relextract.detection.v1.discussions import worth_judging
from relextract.detection.v1.encoder import ActEncoder
from relextract.detection.v1.judge import Judge
from relextract.detection.v1.reversals import spare_bystanders
from relextract.detection.v1.scores import Scores, score_in_context
from relextract.detection.v1.setting import setting_features, setting_logits
from relextract.features.linear import Logistic
from relextract.resources.errors import InputError
from relextract.resources.stored import load_model, save_model

SHIPPED = Path(__file__).with_name("shipped")
_KIND = "detector"
_VERSION = 1


def score_meeting(
    meeting: Meeting,
    cues: CueModel,
    setting: Logistic,
    encoder: ActEncoder,
    contexts: Sequence[ContextModel],
    judge: Judge,
) -> Scores:
    """Run each model in turn over a meeting that has utterances."""
    texts = [clean_speech(utterance.text).text for utterance in meeting.utterances]
    cue_logits = cues.score(texts)
    read = worth_reading(texts, cue_logits)
    descriptions = describe(texts, cue_logits, read, encoder.read([texts[index] for index in read]))
    speakers = [utterance.speaker for utterance in meeting.utterances]
    features = setting_features(texts, speakers, cue_logits.sigmoid().numpy(), cues.general_words)
    scores = score_in_context(texts, speakers, descriptions, setting_logits(setting, features), contexts)
    scores = spare_bystanders(scores)
    judged, worth = worth_judging(scores), scores.worth.copy()
    worth[judged] = judge.worth(texts, speakers, judged).numpy()
    return replace(scores, worth=worth)


@dataclass(frozen=True)
class Detector:
    """`trained_on` holds the ids of the corpus meetings on whose labels any part was fitted."""

    cues: CueModel
    setting: Logistic
    encoder: ActEncoder
    contexts: Sequence[ContextModel]
    judge: Judge
    linker: Logistic
    calibrator: Logistic
    trained_on: frozenset[str]

    def score(self, meeting: Meeting) -> Scores:
        return score_meeting(meeting, self.cues, self.setting, self.encoder, self.contexts, self.judge)

    def save(self, folder: str | Path) -> None:
        """Write the trained weights in half precision. MiniLM's own are not among them."""
        tensors: dict[str, Tensor] = nn.ModuleList([self.encoder, self.judge, *self.contexts]).state_dict()
        tensors |= {"cues.weights": self.cues.weights, "cues.bias": self.cues.bias}
        settings = {
            "contexts": len(self.contexts),
            "setting": asdict(self.setting),
            "linker": asdict(self.linker),
            "calibrator": asdict(self.calibrator),
            "general_words": sorted(self.cues.general_words),
            "trained_on": sorted(self.trained_on),
        }
        save_model(folder, _KIND, _VERSION, settings, {name: t.half() for name, t in tensors.items()})

    @classmethod
    def load(cls, folder: str | Path = SHIPPED) -> "Detector":
        settings, stored = load_model(folder, _KIND, _VERSION)
        tensors = {name: tensor.float() for name, tensor in stored.items()}
        try:
            cues = CueModel(
                frozenset(settings["general_words"]), tensors.pop("cues.weights"), tensors.pop("cues.bias")
            )
            # Building layers draws random numbers, which must not move the caller's generator.
            with torch.random.fork_rng(devices=[]):
                encoder, judge = ActEncoder(), Judge()
                contexts = [ContextModel() for _ in range(settings["contexts"])]
            nn.ModuleList([encoder, judge, *contexts]).eval().load_state_dict(tensors)
            setting, linker, calibrator = (
                Logistic(**settings[name]) for name in ("setting", "linker", "calibrator")
            )
            return cls(
                cues, setting, encoder, contexts, judge, linker, calibrator, frozenset(settings["trained_on"])
            )
        except (KeyError, TypeError, RuntimeError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{folder}: damaged detector ({type(error).__name__}: {cause})") from error
