// The meetings, the reader's changes to them, and what the filters let through.
// A decision refers to the lines of its meeting by their positions.

const COLOURED_SPEAKERS = 6;

const report = JSON.parse(byId("data").textContent);

const meetings = report.meetings.map(({ id, lines, decisions }) => ({
  id,
  lines: lines.map(([id, speaker, start, end, text]) => ({ id, speaker, start, end, text })),
  decisions: decisions.map((found, index) => ({ ...found, number: index + 1, found: found.text, rejected: false })),
  unsaved: false,
}));

const state = {
  meeting: null, // Null while the log is shown.
  selected: null,
  editing: null,
  draft: "", // What has been typed into the editor, kept while the list is drawn again.
  line: null,
  terms: [],
  threshold: 0,
};

const tagsOf = ({ section, remarks = [] }) => [...({ actions: ["action"], rejected: ["rejected"], deferred: ["deferred"] }[section] ?? []), ...remarks];
const isAdded = (decision) => decision.found === null;
const isReworded = (decision) => !isAdded(decision) && decision.text !== decision.found;

// What the reader wrote needs no confidence.
function isConfident(decision) {
  return isAdded(decision) || isReworded(decision) || decision.confidence >= state.threshold;
}

const holdsTerms = (searchable) => state.terms.every((term) => searchable.includes(term));

function searchableLine(line) {
  return (line.searchable ??= folded(`${line.speaker ?? ""}\n${line.text}`));
}

function matchesSearch(meeting, decision) {
  if (!state.terms.length) return true;
  const name = state.meeting ? "" : meeting.id;
  const evidence = decision.evidence.map((position) => searchableLine(meeting.lines[position]));
  return holdsTerms([folded(`${name}\n${decision.text}`), ...evidence].join("\n"));
}

function matchingLines(meeting) {
  const positions = [];
  if (!state.terms.length) return positions;
  meeting.lines.forEach((line, position) => holdsTerms(searchableLine(line)) && positions.push(position));
  return positions;
}

// Rejected decisions stay in the list, so that they can be restored.
function listedDecisions(meeting) {
  // The selected decision does not vanish when rewording takes the search terms out of it.
  const isFound = (decision) => decision === state.selected || matchesSearch(meeting, decision);
  return meeting.decisions.filter((d) => d === state.editing || (isConfident(d) && isFound(d)));
}

const standingDecisions = (meeting) => listedDecisions(meeting).filter((d) => !d.rejected && d.text);

function sortDecisions(meeting) {
  const place = (decision) => decision.anchor ?? meeting.lines.length;
  meeting.decisions.sort((a, b) => place(a) - place(b));
  meeting.decisions.forEach((decision, index) => (decision.number = index + 1));
}

function newDecision(meeting) {
  const decision = { text: "", found: null, anchor: null, evidence: [], quotes: [], marks: {}, rejected: false };
  meeting.decisions.push(decision);
  decision.number = meeting.decisions.length;
  return decision;
}

function toggleEvidence(meeting, decision, position) {
  const others = (positions) => positions.filter((each) => each !== position);
  const adding = !decision.evidence.includes(position);
  const changed = (positions) => [...others(positions), ...(adding ? [position] : [])].sort((a, b) => a - b);
  decision.evidence = changed(decision.evidence);
  decision.quotes = changed(decision.quotes);
  if (!decision.evidence.includes(decision.anchor)) decision.anchor = decision.evidence[0] ?? null;
  if (!decision.quotes.length) decision.quotes = decision.evidence.slice(0, 1);
  if (decision.text) meeting.unsaved = true;
  sortDecisions(meeting);
}

// Speakers by how much they say, most first.
function speakersOf(meeting) {
  if (!meeting.speakers) {
    const said = new Map();
    for (const { speaker, text } of meeting.lines) {
      if (speaker !== null) said.set(speaker, (said.get(speaker) ?? 0) + text.length);
    }
    meeting.speakers = [...said.keys()].sort((a, b) => said.get(b) - said.get(a));
  }
  return meeting.speakers;
}

function speakerClass(meeting, speaker) {
  const rank = speakersOf(meeting).indexOf(speaker);
  return rank >= 0 && rank < COLOURED_SPEAKERS ? `speaker-${rank}` : "";
}

// The first and last second of speech, or null if the meeting has no times.
function timeRange(meeting) {
  let [first, last] = [Infinity, -Infinity];
  for (const { start, end } of meeting.lines) {
    if (start !== null) [first, last] = [Math.min(first, start), Math.max(last, end ?? start, start)];
  }
  return last > first ? [first, last] : null;
}

function meetingFacts(meeting) {
  const range = timeRange(meeting);
  const minutes = range && Math.max(1, Math.round((range[1] - range[0]) / 60));
  const speakers = speakersOf(meeting).length;
  return [
    minutes && (minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`),
    speakers && counted(speakers, "speaker"),
    counted(meeting.lines.length, "line"),
  ].filter(Boolean).join(" · ");
}
