// The reviewed file, which corpora/meeting.schema.json describes: writing it, and reading it back.

const KINDS = { decisions: "decision", actions: "action" };
const OUTCOMES = ["adopted", "rejected", "deferred"];
const STATUSES = ["unreviewed", "confirmed", "done", "dismissed"];

function reviewedFile(meeting) {
  const idOf = (position) => meeting.lines[position]?.id ?? null;
  const sentence = ({ id, kind, text, evidence, anchor, quotes, time, relations, ...item }) => ({
    id,
    section: `${kind}s`,
    kind,
    text,
    ...picked(item, ["outcome", "owner", "due", "status", "confidence", "procedure", "written_by"]),
    ...(time === null ? {} : { time }),
    utterances: evidence.map(idOf),
    anchor: idOf(anchor),
    quotes: quotes.map(idOf),
    relations: relations.filter(({ utterance }) => evidence.map(idOf).includes(utterance)),
  });
  const { summary: otherSentences, ...rest } = meeting.rest;
  return {
    schema: report.labelledSchema,
    ...picked(meeting, ["id", ...HEADING]),
    saved: new Date().toISOString(),
    summary: [...meeting.items.filter(stands).map(sentence), ...otherSentences],
    dismissed: meeting.items.filter((item) => !stands(item)).map(sentence),
    ...rest,
    utterances: meeting.lines,
  };
}

function check(condition, fault) {
  if (!condition) throw new Error(fault);
}

const lettersOf = (lines) => searchKeys(lines.map(({ text }) => text)).replaceAll(" ", "").split("\n");

// For each of the file's lines, the positions of the meeting's that hold its words; null if the words differ.
// Another release may have cut the same words into other lines.
function alignment(fileLines, lines) {
  const [theirs, ours] = [fileLines, lines].map(lettersOf);
  if (isSame(theirs, ours)) return theirs.map((_, position) => [position]);
  if (theirs.join("") !== ours.join("")) return null;
  const holder = ours.flatMap((letters, position) => new Array(letters.length).fill(position));
  let end = 0;
  return theirs.map(({ length }) => [...new Set(holder.slice(end, (end += length)))]);
}

function itemOf(sentence, id, dismissed, meeting, places) {
  const fault = (what) => `the item “${oneLine(String(sentence.text ?? id)).slice(0, 40)}” has ${what}`;
  const positionsOf = (ids) => {
    check(Array.isArray(ids) && ids.every((each) => places.has(String(each))), fault("a line that the file lacks"));
    return [...new Set(ids.flatMap((each) => places.get(String(each)).positions))].sort((a, b) => a - b);
  };
  const kind = KINDS[sentence.section] ?? sentence.kind ?? "decision";
  const status = dismissed ? "dismissed" : (sentence.status ?? "confirmed");
  const outcome = kind === "action" ? null : (sentence.outcome ?? "adopted");
  check(typeof sentence.text === "string", fault("no text"));
  check(kind === (sentence.kind ?? kind) && Object.values(KINDS).includes(kind), fault("a kind that is not its section's"));
  check(STATUSES.includes(status), fault("an unknown status"));
  check(outcome === null || OUTCOMES.includes(outcome), fault("an unknown outcome"));

  const evidence = positionsOf(sentence.utterances ?? []);
  const among = (ids) => positionsOf(ids).filter((position) => evidence.includes(position));
  const words = new Set(searchKey(sentence.text).split(" "));
  const shared = (position) => [...new Set(searchKey(meeting.lines[position].text).split(" "))].filter((w) => words.has(w)).length;
  const anchor = among(sentence.anchor ? [sentence.anchor] : [])[0] ?? [...evidence].sort((a, b) => shared(b) - shared(a))[0] ?? null;
  const quotes = among(sentence.quotes ?? []);
  const label = (value) => (value ? String(value) : null);
  const fits = (relation) => places.get(relation?.utterance)?.unchanged && [relation.indicator_span, relation.argument_span].every(Array.isArray);
  return {
    ...{ id, kind, text: sentence.text, outcome, status, anchor, evidence },
    owner: kind === "action" ? label(sentence.owner) : null,
    due: kind === "action" ? label(sentence.due) : null,
    procedure: Boolean(sentence.procedure),
    written_by: label(sentence.written_by),
    confidence: typeof sentence.confidence === "number" ? sentence.confidence : 1,
    time: typeof sentence.time === "number" ? sentence.time : null,
    quotes: quotes.length || anchor === null ? quotes : [anchor],
    relations: [sentence.relations ?? []].flat().filter(fits),
  };
}

// The meeting of this page that a file is a review of, and the record that the file holds.
async function readReviewed(file) {
  check(!(file?.schema > report.labelledSchema), "it was saved by a newer relextract");
  const spoken = Array.isArray(file?.utterances) && file.utterances.every((line) => typeof line?.text === "string");
  check(spoken && Array.isArray(file.summary), "it is not a file that Save JSON wrote");
  const likely = meetings.filter((m) => m.id === file.id || m === state.meeting || m.lineCount === file.utterances.length);
  for (const meeting of likely.sort((a, b) => (b.id === file.id) - (a.id === file.id))) {
    await unpack(meeting);
    const aligned = alignment(file.utterances, meeting.lines);
    if (aligned) return [meeting, recordIn(file, meeting, aligned)];
  }
  throw new Error("its transcript is not on this page; relextract summarize makes a page of it");
}

function recordIn(file, meeting, aligned) {
  const places = new Map(
    file.utterances.map(({ id, text }, n) => {
      const ours = meeting.lines[aligned[n][0]];
      return [String(id ?? `u${n + 1}`), { positions: aligned[n], unchanged: ours?.id === id && ours?.text === text }];
    }),
  );
  const items = [...file.summary, ...(file.dismissed ?? [])].flatMap((sentence, n) =>
    (sentence.section ?? "decisions") in KINDS
      ? [itemOf(sentence, String(sentence.id ?? `s${n + 1}`), n >= file.summary.length, meeting, places)]
      : [],
  );
  check(new Set(items.map(({ id }) => id)).size === items.length, "two items have the same id");
  // A file that says nothing of these, as none of the first release does, leaves them as they are.
  const { title, date, attendees } = { ...picked(meeting, HEADING), ...file };
  check(!date || /^\d{4}-\d\d-\d\d/.test(date), "its date is not like 2026-03-17");
  check(Array.isArray(attendees ?? []), "its attendees are not a list");
  return { title: title ? String(title) : null, date: date?.slice(0, 10) || null, attendees: (attendees ?? []).map(String), items };
}
