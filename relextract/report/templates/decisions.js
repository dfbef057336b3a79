// The cards of a meeting's items: drawing them, and moving among them.

let cards = new Map(); // Those that the search and the slider let through, in the order shown.

function quoteOf(meeting, position, marks, query) {
  const words = element("bdi", "", ...markedText(meeting.lines[position].text, marks, query));
  const source = element("span", "source", ...markedText(attribution(meeting, position), [], query));
  return Object.assign(element("p", "quote", source, " ", words), { position });
}

function standingOf(item) {
  if (item.status !== "unreviewed") {
    return element("span", "standing", `${stands(item) ? "✓ " : ""}${STATUS_NAMES[item.kind][item.status] ?? "Done"}`);
  }
  const level = element("span");
  level.style.width = `${percent(item)}%`;
  const doubt = isDoubtful(item) && element("span", "doubtful", " · doubtful");
  return element("span", "standing", element("span", "meter", level), `${percent(item)}% confident`, doubt);
}

function remarksLine(remarks, query) {
  return remarks.length && element("p", "remarks", ...markedText(remarks.join(" · "), [], query));
}

function relationsLine({ relations }) {
  const named = relations.filter(({ label }) => label).map(({ label, argument }) => oneLine(`${label}: ${argument}`));
  return named.length && element("p", "relations", ...[...new Set(named)].map((text) => element("span", "", text)));
}

// Confirms an item, and takes an action from open to done and back.
function advance(meeting, item) {
  change(meeting, () => (item.status = item.kind === "action" && item.status === "confirmed" ? "done" : "confirmed"));
}

function buttonsOf(item) {
  const then = (action) => () => {
    action(state.meeting, item);
    focusItem(item);
  };
  if (!stands(item)) return [button("Restore", "quiet", then(toggleDismissed))];
  const next = { unreviewed: "Confirm", confirmed: item.kind === "action" && "Mark done", done: "Reopen" }[item.status];
  const edit = button("Edit", "quiet", () => startEditing(item));
  edit.setAttribute("aria-label", "Edit or reword");
  const reject = button("Reject", "quiet", then(toggleDismissed));
  reject.title = "This item is wrong: leave it out of the minutes. If the meeting voted it down, edit its outcome.";
  return [next && button(next, "quiet", then(advance)), edit, reject];
}

function cardOf(item) {
  const { meeting, query } = state;
  const editing = item === editor?.item;
  const statement = button("", "statement", () => jumpToItem(item));
  statement.append(...markedText(item.text, [], query));
  statement.dir = "auto";
  const card = element(
    "li",
    "decision card",
    element("span", "number", String(item.number ?? "–")),
    editing ? editor.form : statement,
    !editing && remarksLine(remarksOf(item), query),
    ...item.quotes.map((position) => quoteOf(meeting, position, relationMarks(item, meeting.lines[position]), query)),
    !item.evidence.length && element("p", "quote unprinted", "No evidence yet: choose the line of the transcript that says it."),
    item === state.selected && stands(item) && relationsLine(item),
    !editing && element("div", "card-foot", standingOf(item), ...buttonsOf(item)),
  );
  card.classList.toggle("rejected", !stands(item));
  card.classList.toggle("selected", item === state.selected);
  if (item === state.selected) card.setAttribute("aria-current", "true");
  card.addEventListener("click", ({ target }) => {
    if (!editing && getSelection().isCollapsed) jumpToItem(item, target.closest(".quote")?.position);
  });
  card.item = item;
  return card;
}

function drawItems() {
  const { meeting } = state;
  // The selected item does not vanish when rewording takes the search terms out of it.
  const passes = (item) => item === state.selected || (isConfident(item) && matchesItem(meeting, item, state.query));
  const over = (name, text, items) => {
    const made = element("li", "group", element(name, "", text));
    made.classList.toggle("filtered", !items.some(passes));
    made.classList.toggle("unprinted", !items.some(stands));
    return made;
  };
  const focused = editor?.form.contains(document.activeElement) && document.activeElement;
  cards = new Map();
  const listedItems = outline(meeting).flatMap(({ section, heading, owner, items }) => [
    heading && over("h3", heading, meeting.items.filter((item) => sectionOf(item) === section)),
    owner && over("h4", owner, items),
    ...items.map((item) => {
      const card = cardOf(item);
      if (passes(item)) cards.set(item, card);
      else card.classList.add("filtered");
      return card;
    }),
  ]);
  byId("decisions").replaceChildren(...listedItems.filter(Boolean));
  growEditor();
  if (focused) focused.focus({ preventScroll: true });
  drawListStatus(meeting);
}

function drawListStatus(meeting) {
  const total = meeting.items.length;
  const dismissed = meeting.items.filter((item) => !stands(item)).length;
  byId("decisions-status").textContent = [
    cards.size < total && `${cards.size} of ${total} shown`,
    dismissed && `${dismissed} rejected as wrong`,
    meeting.unsaved && "not saved",
  ].filter(Boolean).join(" · ");
  byId("undo").disabled = !meeting.undo.length;
  byId("redo").hidden = !meeting.redo.length;
  byId("no-decisions").hidden = cards.size > 0;
  byId("no-decisions").classList.toggle("searched", total > 0);
  byId("no-decisions").textContent = total ? "No item passes the search and the slider." : report.noDecisions;

  const doubtful = meeting.items.filter((item) => !isConfident(item) && item !== state.selected);
  const dismiss = () => change(meeting, () => doubtful.forEach((item) => (item.status = "dismissed")));
  const offers = [
    hits.length && button(`${counted(hits.length, "matching line")} in the transcript →`, "quiet", () => stepThroughHits(1)),
    doubtful.length && element("span", "", `The slider hides ${counted(doubtful.length, "item")}, still in the minutes.`, button("Leave those out", "quiet", dismiss)),
  ];
  byId("elsewhere").replaceChildren(...offers.filter(Boolean));
  const searching = state.query.length > 0;
  byId("show-decisions").textContent = searching ? `Decisions (${cards.size})` : "Decisions";
  byId("show-transcript").textContent = searching ? `Transcript (${hits.length})` : "Transcript";
}

// Selects an item and brings its evidence into view. Where that is spread out, `position` chooses the line.
function selectItem(item, position = item.anchor) {
  if (item !== editor?.item) finishEditing();
  Object.assign(state, { selected: item, line: null });
  draw();
  noteAddress();
  if (item.evidence.length) revealLines(item.evidence, item.quotes, [position]);
}

// On a phone, where one pane shows at a time, this ends on the card.
function focusItem(item, position) {
  showPane("decisions");
  selectItem(item, position);
  const card = cards.get(state.selected);
  card?.querySelector("textarea, .statement").focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest" });
}

// On a phone, this ends on the evidence.
function jumpToItem(item, position) {
  if (isShown("decisions")) focusItem(item, position);
  else selectItem(item, position);
  if (!item.evidence.length || isShown("transcript")) return;
  showPane("transcript");
  transcript.focus();
}

function stepThroughItems(step) {
  const shown = [...cards.keys()];
  const from = shown.indexOf(itemInFocus());
  const next = from < 0 ? shown.at(step > 0 ? 0 : -1) : shown[from + step];
  if (next) focusItem(next);
}

function itemInFocus() {
  return document.activeElement.closest(".card")?.item ?? state.selected;
}
