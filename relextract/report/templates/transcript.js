// The transcript: built once for a meeting, after which only the lines that change are drawn again.

const LINES_PER_BLOCK = 50;
const SCROLL_MARGIN = 24;

const transcript = byId("transcript");
let rows = [];
let decorated = new Set();
let hits = [];
let hitIndex = -1;
let awaitedLines = null;

function buildTranscript(meeting) {
  rows = meeting.lines.map((line, position) => {
    const turn = line.speaker !== null && line.speaker !== meeting.lines[position - 1]?.speaker;
    const words = element("p", "words", printable(line.text));
    words.dir = "auto";
    const row = element(
      "div",
      turn ? "line turn" : "line",
      turn && element("span", `who ${speakerClass(meeting, line.speaker)}`, oneLine(line.speaker)),
      element("span", "when", line.start === null ? String(position + 1) : clock(line.start)),
      words,
    );
    row.dataset.position = position;
    return row;
  });
  const blocks = [];
  for (let start = 0; start < rows.length; start += LINES_PER_BLOCK) {
    blocks.push(element("div", "block", ...rows.slice(start, start + LINES_PER_BLOCK)));
  }
  decorated = new Set();
  awaitedLines = null;
  transcript.replaceChildren(...blocks);
  transcript.scrollTop = 0;
}

// A search hides no mark: looking for "motion carries" is how one sees which motions are not yet recorded.
function drawTranscript() {
  const { meeting, selected } = state;
  const marked = markedItems(meeting);
  const matching = new Set(hits);
  const recorded = new Set(marked.flatMap((item) => item.evidence));
  const evidence = new Set(selected?.evidence);
  const special = new Set([...recorded, ...evidence, ...hits, ...(state.line === null ? [] : [state.line])]);
  for (const position of new Set([...decorated, ...special])) {
    const row = rows[position];
    const line = meeting.lines[position];
    const marks = evidence.has(position) ? relationMarks(selected, line) : [];
    const query = matching.has(position) ? state.query : [];
    // Drawing unchanged words again would undo a selection that the reader is making in them.
    const look = JSON.stringify([marks, query]);
    if (look !== (row.look ?? "[[],[]]")) row.querySelector(".words").replaceChildren(...markedText(line.text, marks, query));
    row.look = look;
    row.classList.toggle("recorded", recorded.has(position));
    row.classList.toggle("evidence", evidence.has(position));
    row.classList.toggle("current", position === state.line);
    row.querySelectorAll(".numbers, .line-actions").forEach((old) => old.remove());
    const belongs = (item) => item.anchor === position || (matching.has(position) && item.evidence.includes(position));
    const here = recorded.has(position) ? marked.filter(belongs) : [];
    if (here.length) row.append(element("span", "numbers", ...here.map(numberButton)));
    if (position === state.line) row.append(lineActions(position));
  }
  decorated = special;
  const place = hitIndex < 0 ? "" : `${hitIndex + 1} of `;
  byId("hits").textContent = state.query.length ? place + counted(hits.length, "matching line") : "";
  byId("hit-buttons").hidden = !hits.length;
}

function numberButton(item) {
  const made = button(String(item.number), `number ${item === state.selected ? "selected" : ""}`, () => focusItem(item));
  made.setAttribute("aria-label", `Item ${item.number}`);
  made.tabIndex = -1;
  return made;
}

function lineActions(position) {
  const item = state.selected && stands(state.selected) ? state.selected : null;
  const verb = item?.evidence.includes(position) ? "Remove from" : "Add to";
  const toggle = () => {
    changeEvidence(item, position);
    chooseLine(position);
  };
  return element(
    "div",
    "line-actions",
    button("+ New decision here", "quiet", addItem),
    item && button(`${verb} the evidence for ${item.number}`, "quiet", toggle),
  );
}

function chooseLine(position) {
  state.line = Math.max(0, Math.min(rows.length - 1, position));
  draw();
  const row = rows[state.line];
  row.tabIndex = -1;
  layOutAround(row);
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
  resumeTyping();
}

function chosenLineInView() {
  if (state.line === null || !transcript.clientHeight) return null;
  const [row, pane] = [rows[state.line], transcript].map((node) => node.getBoundingClientRect());
  return row.bottom > pane.top && row.top < pane.bottom ? state.line : null;
}

function clickTranscript(event) {
  const row = event.target.closest(".line");
  if (!row || !getSelection().isCollapsed) return;
  const position = Number(row.dataset.position);
  const item = state.selected;
  if (item && stands(item) && !item.evidence.length) {
    changeEvidence(item, position);
    focusItem(item);
  } else {
    chooseLine(position);
  }
}

// A block that is not laid out has a guessed height, and a jump to it or beside it would land wrongly.
function layOutAround(row) {
  const block = row.parentElement;
  for (const near of [block.previousSibling, block, block.nextSibling]) near?.classList.add("near");
}

// Centres the first of these groups of lines that fits in the pane, or else the last.
// On a phone, where one pane shows at a time, that may have to wait until the transcript does.
function revealLines(...groups) {
  awaitedLines = transcript.clientHeight ? null : groups;
  if (awaitedLines) return;
  groups.flat().forEach((position) => layOutAround(rows[position]));
  const box = (position) => rows[position].getBoundingClientRect();
  const spans = groups.map((group) => [box(group[0]).top, box(group.at(-1)).bottom]);
  const room = transcript.clientHeight;
  const [top, bottom] = spans.find(([from, to]) => to - from <= room - 2 * SCROLL_MARGIN) ?? spans.at(-1);
  transcript.scrollTop += top - transcript.getBoundingClientRect().top - Math.max(0, (room - (bottom - top)) / 2);
}

function findHits() {
  hits = matchingLines(state.meeting, state.query);
  hitIndex = -1;
}

function stepThroughHits(step) {
  if (!hits.length) return;
  hitIndex = hitIndex < 0 && step < 0 ? hits.length - 1 : (hitIndex + step + hits.length) % hits.length;
  state.line = hits[hitIndex];
  showPane("transcript");
  draw();
  revealLines([state.line]);
}

// The position of the line at this height of the window.
function lineAt(height) {
  const reaches = (node) => node.getBoundingClientRect().bottom > height;
  const block = [...transcript.children].find(reaches) ?? transcript.lastChild;
  return Number(([...block.children].find(reaches) ?? block.lastChild).dataset.position);
}

function followScrolling() {
  if (!state.meeting || !transcript.clientHeight) return;
  const { top, bottom } = transcript.getBoundingClientRect();
  drawInView(lineAt(top), lineAt(bottom));
}

function stepThroughLines(step) {
  const { top } = transcript.getBoundingClientRect();
  chooseLine(state.line === null ? lineAt(top + SCROLL_MARGIN) : state.line + step);
}
