// The transcript: built once for a meeting, after which only the lines that change are drawn again.

const LINES_PER_BLOCK = 50;
const SCROLL_MARGIN = 24;

const transcript = byId("transcript");
let rows = [];
let decorated = new Set();
let hits = [];
let hitIndex = -1;

function buildTranscript(meeting) {
  rows = meeting.lines.map((line, position) => {
    const turn = line.speaker !== null && line.speaker !== meeting.lines[position - 1]?.speaker;
    const words = element("p", "words", printable(line.text));
    words.dir = "auto";
    const row = element(
      "div",
      turn ? "line turn" : "line",
      turn && element("span", `who ${speakerClass(meeting, line.speaker)}`, oneLine(line.speaker)),
      line.start !== null && element("span", "when", clock(line.start)),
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
  transcript.classList.toggle("untimed", meeting.lines.every((line) => line.start === null));
  transcript.replaceChildren(...blocks);
  transcript.scrollTop = 0;
}

function drawTranscript(decisions) {
  const anchors = new Map(decisions.filter((d) => !d.rejected && d.anchor !== null).map((d) => [d.anchor, d]));
  const evidence = new Set(state.selected?.evidence);
  const matching = new Set(hits);
  const special = new Set([...anchors.keys(), ...evidence, ...hits, ...(state.line === null ? [] : [state.line])]);
  for (const position of new Set([...decorated, ...special])) {
    const row = rows[position];
    const decision = anchors.get(position);
    const marks = (evidence.has(position) && state.selected.marks[position]) || [];
    const { text } = state.meeting.lines[position];
    // Drawing unchanged words again would undo a selection that the reader is making in them.
    const terms = matching.has(position) ? state.terms : [];
    const look = JSON.stringify([marks, terms]);
    if (look !== (row.look ?? "[[],[]]")) row.querySelector(".words").replaceChildren(...markedText(text, marks, terms));
    row.look = look;
    row.classList.toggle("evidence", evidence.has(position));
    row.classList.toggle("current", position === state.line);
    row.querySelectorAll(".number, .line-actions").forEach((old) => old.remove());
    if (decision) row.append(numberButton(decision));
    if (position === state.line) row.append(lineActions(position));
  }
  decorated = special;
  const place = hitIndex < 0 ? "" : `${hitIndex + 1} of `;
  byId("hits").textContent = state.terms.length ? place + counted(hits.length, "matching line") : "";
  byId("hit-buttons").hidden = !hits.length;
}

function numberButton(decision) {
  const className = `number ${decision === state.selected ? "selected" : ""}`;
  const made = button(String(decision.number), className, () => focusDecision(decision));
  made.setAttribute("aria-label", `Decision ${decision.number}`);
  made.tabIndex = -1;
  return made;
}

function lineActions(position) {
  const decision = state.selected;
  const change = decision?.evidence.includes(position) ? "Remove from" : "Add to";
  const toggle = () => {
    toggleEvidence(state.meeting, decision, position);
    chooseLine(position);
  };
  return element(
    "div",
    "line-actions",
    button("+ New decision here", "quiet", addDecision),
    decision && button(`${change} the evidence for ${decision.number}`, "quiet", toggle),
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
}

function clickTranscript(event) {
  const row = event.target.closest(".line");
  if (!row || !getSelection().isCollapsed) return;
  const position = Number(row.dataset.position);
  const decision = state.selected;
  if (decision && !decision.evidence.length) {
    toggleEvidence(state.meeting, decision, position);
    focusDecision(decision);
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
function revealLines(...groups) {
  showPane("transcript");
  groups.flat().forEach((position) => layOutAround(rows[position]));
  const box = (position) => rows[position].getBoundingClientRect();
  const spans = groups.map((group) => [box(group[0]).top, box(group.at(-1)).bottom]);
  const room = transcript.clientHeight;
  const [top, bottom] = spans.find(([from, to]) => to - from <= room - 2 * SCROLL_MARGIN) ?? spans.at(-1);
  transcript.scrollTop += top - transcript.getBoundingClientRect().top - Math.max(0, (room - (bottom - top)) / 2);
}

function findHits() {
  hits = matchingLines(state.meeting);
  hitIndex = -1;
}

function stepThroughHits(step) {
  if (!hits.length) return;
  hitIndex = hitIndex < 0 && step < 0 ? hits.length - 1 : (hitIndex + step + hits.length) % hits.length;
  state.line = hits[hitIndex];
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
