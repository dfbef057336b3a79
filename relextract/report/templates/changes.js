// Changing a meeting's record, undoing that, and keeping it in the browser across a reload.
// Other local files can read a browser's storage, so it gets only what the reader changed, and no transcript.

const HEADING = ["title", "date", "attendees"];
const FIELDS = ["id", "kind", "text", "outcome", "owner", "due", "status", "procedure", "written_by", "confidence", "anchor", "time", "evidence", "quotes", "relations"];
const STORAGE_PREFIX = "relextract:1:";

let changedNow = false;
let storageFailed = false;

const picked = (object, names) => Object.fromEntries(names.map((name) => [name, object[name]]));
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

function recordOf(meeting) {
  return { ...picked(meeting, HEADING), items: meeting.items.map((item) => picked(item, FIELDS)) };
}

// The record as text. The first one taken is of the meeting as the page was made.
function snapshot(meeting) {
  const text = JSON.stringify(recordOf(meeting));
  meeting.saved ??= meeting.original ??= text;
  return text;
}

// Items stay the same objects, since the buttons that are on the screen refer to them.
function restore(meeting, text) {
  const record = JSON.parse(text);
  const items = record.items.map((item) => Object.assign(meeting.items.find(({ id }) => id === item.id) ?? {}, item));
  Object.assign(meeting, record, { items });
  if (meeting === state.meeting && !items.includes(state.selected)) state.selected = null;
}

// Makes one step to undo of all that has changed since the snapshot `before`.
function commit(meeting, before) {
  sortItems(meeting);
  if (snapshot(meeting) !== before) {
    meeting.undo.push(before);
    meeting.redo = [];
    changedNow = true;
  }
  keep(meeting);
}

function change(meeting, action) {
  finishEditing();
  const before = snapshot(meeting);
  action();
  commit(meeting, before);
  draw();
}

function travel(from, to) {
  finishEditing();
  const { meeting } = state;
  if (!meeting[from].length) return;
  const left = snapshot(meeting);
  meeting[to].push(left);
  restore(meeting, meeting[from].pop());
  keep(meeting);
  changedNow = true;
  const earlier = new Set(JSON.parse(left).items.map((item) => JSON.stringify(item)));
  const altered = meeting.items.find((item) => !earlier.has(JSON.stringify(picked(item, FIELDS))));
  if (altered) focusItem(altered);
  else draw();
}

const undo = () => travel("undo", "redo");
const redo = () => travel("redo", "undo");

function markSaved(meeting, text) {
  meeting.saved = text;
  keep(meeting);
}

const differences = (now, then, names) => picked(now, names.filter((name) => !isSame(now[name], then?.[name])));

function keep(meeting, record = recordOf(meeting)) {
  const text = JSON.stringify(record);
  meeting.unsaved = text !== meeting.saved;
  const original = JSON.parse(meeting.original);
  const changes = {
    ...differences(record, original, HEADING),
    items: record.items.map((item) => ({ id: item.id, ...differences(item, original.items.find(({ id }) => id === item.id), FIELDS) })),
  };
  try {
    if (text === meeting.original) localStorage.removeItem(STORAGE_PREFIX + meeting.key);
    else localStorage.setItem(STORAGE_PREFIX + meeting.key, JSON.stringify({ changes, unsaved: meeting.unsaved }));
  } catch {
    if (!storageFailed) notify("This browser will not keep your changes across a reload. Save them before you leave.");
    storageFailed = true;
  }
}

function stored(meeting) {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_PREFIX + meeting.key));
  } catch {
    return null; // Storage is switched off, which `keep` tells at the first change.
  }
}

// Keys of one transcript begin alike, whichever items its page was made with.
function hasChangesElsewhere(meeting) {
  if (!meeting.key.includes(".") || stored(meeting)) return false;
  try {
    const prefix = `${STORAGE_PREFIX}${meeting.key.split(".")[0]}.`;
    return Object.keys(localStorage).some((key) => key.startsWith(prefix) && JSON.parse(localStorage[key]).unsaved);
  } catch {
    return false;
  }
}

// Takes up what an earlier visit or another tab has kept.
async function recall(meeting) {
  const kept = stored(meeting);
  if (!meeting.whole) await unpack(meeting);
  snapshot(meeting);
  const original = JSON.parse(meeting.original);
  const merged = (item) => ({ ...original.items.find(({ id }) => id === item.id), ...item });
  const items = kept ? kept.changes.items.map(merged) : original.items;
  restore(meeting, JSON.stringify({ ...original, ...kept?.changes, items }));
  sortItems(meeting);
  meeting.unsaved = Boolean(kept?.unsaved);
  meeting.saved = meeting.unsaved ? meeting.original : snapshot(meeting);
}

function discard() {
  const { meeting } = state;
  const before = snapshot(meeting);
  change(meeting, () => restore(meeting, meeting.original));
  notify("Your changes are discarded.", [["Bring them back", () => change(meeting, () => restore(meeting, before))], ["Close"]]);
}

function confirmItem(item) {
  if (item.status === "unreviewed") item.status = "confirmed";
}

// What is restored has the status that it had before.
function toggleDismissed(meeting, item) {
  const earlier = meeting.undo.map((text) => JSON.parse(text).items.find(({ id }) => id === item.id));
  change(meeting, () => {
    item.status = stands(item) ? "dismissed" : (earlier.findLast((old) => old && stands(old))?.status ?? "confirmed");
  });
}

function toggleEvidence(item, position) {
  const adding = !item.evidence.includes(position);
  const changed = (positions) => [...positions.filter((each) => each !== position), ...(adding ? [position] : [])].sort((a, b) => a - b);
  item.evidence = changed(item.evidence);
  item.quotes = changed(item.quotes);
  if (!item.evidence.includes(item.anchor)) item.anchor = item.evidence[0] ?? null;
  if (!item.quotes.length) item.quotes = item.evidence.slice(0, 1);
}

function newItem(meeting, text = "") {
  const taken = new Set(meeting.items.map(({ id }) => id));
  let number = 1;
  while (taken.has(`added-${number}`)) number++;
  const unset = { owner: null, due: null, procedure: false, written_by: null, anchor: null, time: null };
  const given = { id: `added-${number}`, kind: "decision", text, outcome: "adopted", status: "confirmed", confidence: 1 };
  return { ...given, ...unset, evidence: [], quotes: [], relations: [] };
}
