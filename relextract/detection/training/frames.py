"""Makes exchanges by putting decisions into the sentence frames of data/exchanges/frames.txt.

One content then appears as proposed, decided, refused and merely reported: only the frame tells which.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

from relextract.detection.acts import Role
from relextract.detection.training.exchanges import TAGS, Exchange, Line

FRAMED = "framed-"
"""How the ids of these exchanges begin."""

SCRIPTS = (
    "A:propose:P B:accept:U C:close:C",
    "A:propose:P C:poll B:accept:U C:state:D",
    "A:propose:P B:accept:U C:accept:U C:chat",
    "A:propose:P B:doubt A:reassure B:accept:U C:close:C",
    "A:propose:P A:poll A:close:C",
    "C:state:D B:accept:U",
    "C:refuse:D C:chat",
    "A:propose:P B:accept:U C:close:C C:state:D",
    "A:report B:doubt C:close:C C:refuse:D B:accept:U",
    "A:propose:R B:reject:N B:report C:join_rejection:N A:concede:N",
    "A:propose:R B:reject:N A:concede:N",
    "A:propose:R C:poll B:reject:N C:join_rejection:N",
    "A:propose:R B:accept C:doubt C:reject:N B:join_rejection:N A:concede:N",
    "A:propose:R B:reject:N B:counter:P A:accept:U C:close:C",
    "A:propose:O B:doubt C:defer A:accept",
    "A:propose:O B:defer C:chat",
    "A:move:P B:second:U C:vote A:ballot C:ballot C:carried:C",
    "A:move:P B:second:U D:doubt A:reassure C:vote A:ballot B:ballot D:ballot C:ballot C:carried:C",
    "A:move:R B:second:U C:vote A:ballot C:ballot D:ballot C:failed:N",
    "A:move:R B:second:U D:doubt C:vote A:ballot B:ballot D:ballot C:failed:N",
    "A:move:R C:poll C:unseconded:N",
    "A:propose:S B:accept:U C:close:C C:chat B:reopen:V C:restate:D",
    "C:state:S A:chat A:reopen:V A:counter:P C:close:C",
    "C:chat A:report B:accept C:chat",
    "A:report B:doubt A:reassure A:report C:chat",
    "A:weigh B:offer:P C:accept:U A:pick:D",
    "A:weigh B:offer:R C:reject:N C:offer:P B:accept:U A:pick:D",
    "A:weigh B:rule_out C:pick:D A:chat",
    "A:weigh B:offer:O C:doubt A:defer",
    "A:enquire B:inform A:acknowledge B:forecast A:acknowledge",
)
"""Each step is a speaker, a kind of frame and a tag."""

_SET_ASIDE = (Role.REJECTED, Role.OPEN, Role.SUPERSEDED, Role.NONE)
_ACTION_VERBS = """
    add allow build change create cut disable drop enable implement include increase keep leave make merge
    put reduce release remove replace require run set ship skip stick support switch target update use
""".split()
_SPOKEN_ACTION = re.compile(
    rf"\b(?:should|could|can|would|to|let's) (?:just )?((?:{'|'.join(_ACTION_VERBS)})(?: [\w'-]+){{2,9}})[.?]"
)
_OBJECT = re.compile(r"\w+ ((?:the|a|an|our) .+?)(?: (?:to|for|on|in|at|from|by|until|with|and) |,|$)")


def read_frames(path: Path) -> dict[str, list[str]]:
    """The frames under each `[kind]` heading."""
    frames: dict[str, list[str]] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = frames.setdefault(line.strip("[]"), [])
        elif line:
            section.append(line)
    return frames


def spoken_actions(texts: Iterable[str]) -> list[str]:
    """What real speakers propose to do. In frames, these keep jargon from meaning "no decision"."""
    return sorted({match[1] for text in texts for match in _SPOKEN_ACTION.finditer(text)})


def written_actions(exchanges: Iterable[Exchange]) -> list[str]:
    """The exchanges' decisions, as they would follow "we should"."""
    sentences = [text for exchange in exchanges for text in exchange.decisions.values()]
    return [text[0].lower() + text[1:].rstrip(".") for text in sentences if not text.startswith("Do not")]


def framed_exchanges(
    frames: dict[str, list[str]], actions: Sequence[str], count: int, seed: int
) -> list[Exchange]:
    """`count` exchanges about these `actions`."""
    random = Random(seed)
    exchanges = []
    for index in range(count):
        adopted, lines = random.choice(actions), []
        chosen, other = random.sample(random.choice(frames["options"]).split(" | "), 2)
        for step in SCRIPTS[index % len(SCRIPTS)].split():
            speaker, kind, tag = f"{step}:".split(":")[:3]
            role = TAGS.get(tag, Role.NONE)
            action = random.choice(actions) if role in _SET_ASIDE else adopted
            thing = _OBJECT.match(action)
            frame = random.choice([frame for frame in frames[kind] if thing or "{thing}" not in frame])
            text = frame.format(
                do=action,
                thing=thing and thing[1],
                when=random.choice(frames["when"]),
                option=other if role in _SET_ASIDE else chosen,
                rival=chosen,
            )
            decision = 1 if role in (Role.PROPOSAL, Role.STATEMENT, Role.SUPERSEDED) else None
            lines.append(Line(speaker, text[0].upper() + text[1:], role, decision, tag == "V"))
        decisions = {1: adopted} if any(line.decision for line in lines) else {}
        exchanges.append(Exchange(f"{FRAMED}{index}", tuple(lines), decisions))
    return exchanges
