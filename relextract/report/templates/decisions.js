// The decision cards: choosing, rejecting, rewording and adding.

let cards = new Map();

function quoteOf(meeting, decision, position) {
  const line = meeting.lines[position];
  const source = attribution(line);
  const words = element("bdi", "", ...markedText(line.text, decision.marks[position] ?? [], state.terms));
  const label = source && element("span", "source", ...markedText(source, [], state.terms));
  return Object.assign(element("p", "quote", label, " ", words), { position });
}

function standingOf(decision) {
  if (decision.rejected) return element("span", "standing", "Rejected");
  if (isAdded(decision)) return element("span", "standing", "Added by hand");
  const level = element("span");
  level.style.width = `${decision.confidence}%`;
  const label = [...tagsOf(decision), `${decision.confidence}% confident`, ...(isReworded(decision) ? ["reworded"] : [])].join(" · ");
  return element("span", "standing", element("span", "meter", level), label);
}

function editorOf(decision) {
  const field = element("textarea");
  Object.assign(field, { rows: 2, value: state.draft, placeholder: "What was decided?" });
  field.setAttribute("aria-label", `Wording of decision ${decision.number}`);
  const close = (keep) => {
    finishEditing(keep);
    if (state.selected) focusDecision(state.selected);
    else byId("add").focus();
  };
  field.addEventListener("input", () => (state.draft = field.value));
  field.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    close(event.key === "Enter");
  });
  const buttons = [button("Done", "primary", () => close(true)), button("Cancel", "", () => close(false))];
  return element("div", "editor", field, element("div", "card-foot", ...buttons));
}

function cardOf(decision) {
  const editing = decision === state.editing;
  const statement = button("", "statement", () => jumpToDecision(decision));
  statement.append(...markedText(decision.text, [], state.terms));
  statement.dir = "auto";
  const actions = [
    !decision.rejected && button("Reword", "quiet", () => startEditing(decision)),
    button(decision.rejected ? "Restore" : "Reject", "quiet", () => toggleRejected(decision)),
  ];
  const card = element(
    "li",
    "decision card",
    element("span", "number", String(decision.number)),
    editing ? editorOf(decision) : statement,
    ...decision.quotes.map((position) => quoteOf(state.meeting, decision, position)),
    !decision.evidence.length && element("p", "quote", "No evidence yet: choose the line of the transcript that says it."),
    !editing && element("div", "card-foot", standingOf(decision), ...actions),
  );
  card.classList.toggle("rejected", decision.rejected);
  card.classList.toggle("selected", decision === state.selected);
  if (decision === state.selected) card.setAttribute("aria-current", "true");
  card.addEventListener("click", ({ target }) => {
    if (!editing && getSelection().isCollapsed) jumpToDecision(decision, target.closest(".quote")?.position);
  });
  card.decision = decision;
  return card;
}

function drawDecisions(decisions) {
  cards = new Map(decisions.map((decision) => [decision, cardOf(decision)]));
  byId("decisions").replaceChildren(...cards.values());
  const total = state.meeting.decisions.length;
  const rejected = decisions.filter((decision) => decision.rejected).length;
  byId("decisions-status").textContent = [
    decisions.length < total && `${decisions.length} of ${total} shown`,
    rejected && `${rejected} rejected`,
    state.meeting.unsaved && "not saved",
  ].filter(Boolean).join(" · ");
  byId("no-decisions").hidden = decisions.length > 0;
  byId("no-decisions").textContent = total ? "No decision passes the search and the slider." : report.noDecisions;
}

// Selects a decision and brings both its card and its evidence into view.
function selectDecision(decision) {
  if (decision !== state.editing) finishEditing();
  Object.assign(state, { selected: decision, line: null });
  draw();
  if (decision.evidence.length) revealLines(decision.evidence, decision.quotes, [decision.anchor]);
}

// On a phone, where one pane shows at a time, this ends on the card.
function focusDecision(decision) {
  selectDecision(decision);
  showPane("decisions");
  const card = cards.get(decision);
  card?.querySelector("textarea, .statement").focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest" });
}

// On a phone, this ends on the evidence. Where that is spread out, `position` chooses the line to show.
function jumpToDecision(decision, position = decision.anchor) {
  focusDecision(decision);
  if (!decision.evidence.length) return;
  revealLines(decision.evidence, decision.quotes, [position]);
  if (!byId("decisions-pane").offsetHeight) transcript.focus();
}

function stepThroughDecisions(step) {
  const listed = [...cards.keys()];
  const from = listed.indexOf(decisionInFocus());
  const next = from < 0 ? listed.at(step > 0 ? 0 : -1) : listed[from + step];
  if (next) focusDecision(next);
}

function decisionInFocus() {
  return document.activeElement.closest(".card")?.decision ?? state.selected;
}

function toggleRejected(decision) {
  decision.rejected = !decision.rejected;
  state.meeting.unsaved = true;
  focusDecision(decision);
}

function startEditing(decision) {
  finishEditing();
  Object.assign(state, { editing: decision, draft: decision.text });
  focusDecision(decision);
}

// Leaving the editor in any way but Cancel or Escape keeps what was typed.
function finishEditing(keep = true) {
  const { editing: decision, meeting } = state;
  if (!decision) return;
  state.editing = null;
  const text = oneLine(state.draft);
  if (keep && text && text !== decision.text) {
    decision.text = text;
    meeting.unsaved = true;
  }
  if (!decision.text) {
    meeting.decisions.splice(meeting.decisions.indexOf(decision), 1);
    sortDecisions(meeting);
    state.selected = null;
  }
  draw();
}

function addDecision() {
  finishEditing();
  const decision = newDecision(state.meeting);
  if (state.line !== null) toggleEvidence(state.meeting, decision, state.line);
  startEditing(decision);
}
