// The meetings, their items, and what the filters let through.
// An item refers to the lines of its meeting by their positions.

const COLOURED_SPEAKERS = 6;

const report = JSON.parse(byId("data").textContent);

// Until a packed transcript is unpacked, `lines` holds only those that the items cite.
const meetings = report.meetings.map(({ transcript, cited = {}, ...given }, index) => {
  const meeting = { ...given, index, lines: [], undo: [], redo: [], unsaved: false };
  for (const [position, [id, speaker, start, end, text]] of Object.entries(cited)) {
    meeting.lines[position] = { id, speaker, start, end, text };
  }
  if (transcript) setTranscript(meeting, transcript);
  sortItems(meeting);
  return meeting;
});

const state = {
  meeting: null, // Null while the log is shown.
  selected: null,
  line: null,
  query: [],
  threshold: 0,
};

function setTranscript(meeting, { id, speaker, start, end, text, labels, rest }) {
  meeting.lines = id.map((_, n) => ({ id: id[n], speaker: speaker[n], start: start[n], end: end[n], text: text[n], ...labels[n] }));
  Object.assign(meeting, { rest, whole: true });
}

function sortItems(meeting) {
  const place = (item) => item.anchor ?? meeting.lineCount;
  meeting.items.sort((a, b) => place(a) - place(b));
}

const nameOf = (meeting) => oneLine(meeting.title || meeting.id);
const stands = (item) => item.status !== "dismissed";
const percent = (item) => Math.round(100 * item.confidence);
const isDoubtful = (item) => item.status === "unreviewed" && percent(item) < report.doubtfulBelow;
const isOpen = (item) => item.kind === "action" && stands(item) && item.status !== "done";
const sectionOf = (item) => (item.kind === "action" ? "actions" : item.outcome in report.headings ? item.outcome : "decisions");

// What a person has looked at needs no confidence.
const isConfident = (item) => item.status !== "unreviewed" || percent(item) >= state.threshold;

// Those with a mark on the timeline and in the transcript.
const markedItems = (meeting) =>
  meeting.items.filter((item) => stands(item) && item.anchor !== null && (isConfident(item) || item === state.selected));

const itemKeys = new WeakMap();

function matchesItem(meeting, item, query) {
  if (!query.length) return true;
  const source = `${item.text}\n${item.owner}\n${item.due}\n${item.evidence}`;
  if (itemKeys.get(item)?.source !== source) {
    const evidence = item.evidence.map((position) => lineText(meeting.lines[position]));
    itemKeys.set(item, { source, key: searchKeys([item.text, item.owner ?? "", item.due ?? "", ...evidence]) });
  }
  return matches(query, itemKeys.get(item).key);
}

// The transcript must have been unpacked, or scanned.
function matchingLines(meeting, query) {
  return query.length ? matchingKeys(query, (meeting.keys ??= searchKeys(meeting.lines.map(lineText)))) : [];
}

// The groups of report/outline.py, which every export numbers alike. Sets each item's `number`.
// Dismissed items keep their places, so that they can be restored, and have no number.
function outline(meeting) {
  const ownerOf = (item) => oneLine(item.owner ?? "");
  const headed = meeting.items.some((item) => stands(item) && sectionOf(item) !== "decisions");
  const groups = [];
  let number = 0;
  for (const [section, heading] of Object.entries(report.headings)) {
    const items = meeting.items.filter((item) => sectionOf(item) === section);
    const keyOf = (item) => (section === "actions" ? ownerOf(item).toLowerCase() : "");
    const ranked = [...items].sort((a, b) => !stands(a) - !stands(b) || !keyOf(a) - !keyOf(b));
    [...new Set(ranked.map(keyOf))].forEach((key, index) => {
      const owner = section === "actions" && (ownerOf(ranked.find((item) => keyOf(item) === key)) || report.noOwner);
      const members = items.filter((item) => keyOf(item) === key);
      for (const item of members) item.number = stands(item) ? ++number : null;
      groups.push({ section, heading: index === 0 && headed && heading, owner, items: members });
    });
  }
  return groups;
}

const standingGroups = (meeting) =>
  outline(meeting).map((group) => ({ ...group, items: group.items.filter(stands) })).filter(({ items }) => items.length);

function remarksOf(item) {
  return [
    item.due && `due: ${item.due}`,
    item.status === "done" && "done",
    item.procedure && "procedure",
    item.written_by && `written by ${item.written_by}`,
  ].filter(Boolean).map(oneLine);
}

function tally(items) {
  const actions = items.filter((item) => item.kind === "action").length;
  return counted(items.length - actions, "decision") + (actions ? ` and ${counted(actions, "action")}` : "");
}

const standingItems = (shown) => shown.flatMap((meeting) => meeting.items).filter(stands);

function footerOf(shown) {
  const reviewed = ({ items }) => items.length && items.every((item) => item.status !== "unreviewed");
  return shown.length && shown.every(reviewed) ? report.reviewed : report.caution;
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

function meetingFacts({ range, speakerCount, lineCount }) {
  const minutes = range && Math.max(1, Math.round((range[1] - range[0]) / 60));
  return [
    minutes && (minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`),
    speakerCount && counted(speakerCount, "speaker"),
    counted(lineCount, "line"),
  ].filter(Boolean).join(" · ");
}
