"""Tidies text copied from the transcript pane of Teams, which repeats each name and spells out its time."""

import re

_SPELT = r"(?=\d)(?:(\d{1,2}) hours? ?)?(?:(\d{1,3}) minutes? ?)?(?:(\d{1,2}) seconds?)?"
_CAPTION = re.compile(rf"(.{{1,100}}?) {_SPELT}")
_DOUBLED_TIME = re.compile(r"\d{1,3} (?:hour|minute)[\w ]{0,30}(?::\d\d){1,2}")
_INITIALS = re.compile(r"[^\Wa-z_]{1,3}")


def tidy_teams_pane(text: str) -> str:
    """Rewrite the headings as "Name  0:00:03", keeping line numbers. Other text comes back unchanged."""
    if " minute" not in text:
        return text
    lines = [line.strip() for line in text.split("\n")]
    filled = [index for index, line in enumerate(lines) if line]
    doubled = [place for place, index in enumerate(filled) if _DOUBLED_TIME.fullmatch(lines[index])]
    captions = {index: match for index in filled if (match := _CAPTION.fullmatch(lines[index]))}
    speakers = set()
    for place in doubled:
        if not 0 < place < len(filled) - 1 or filled[place + 1] not in captions:
            continue
        speaker = captions[filled[place + 1]][1]
        if lines[filled[place - 1]] == speaker:
            speakers.add(speaker)
            lines[filled[place - 1]] = lines[filled[place]] = ""
            above = filled[max(place - 2, 0)]
            # Someone with no picture is shown by their initials.
            if _INITIALS.fullmatch(lines[above]) and filled[max(place - 3, 0)] not in captions:
                lines[above] = ""
    if not speakers:
        return text
    for index, match in captions.items():
        if match[1] in speakers:
            hours, minutes, seconds = (int(part or 0) for part in match.groups()[1:])
            lines[index] = f"{match[1]}  {hours}:{minutes:02}:{seconds:02}"
    return "\n".join(lines)
