// Drawing the page, and wiring up its controls and keys.

const SEARCH_DELAY_MILLISECONDS = 120;

const app = byId("app");
const search = byId("search");
let searchTimer;

function draw() {
  const { meeting } = state;
  const shown = shownMeetings();
  byId("threshold").textContent = state.threshold ? `≥ ${state.threshold}%` : "any";
  byId("title").textContent = meeting ? nameOf(meeting) : "Decision log";
  document.title = titleOf(shown);
  const extent = meeting ? meetingFacts(meeting) : counted(meetings.length, "meeting");
  byId("facts").textContent = [meeting?.date, tally(standingItems(shown)), extent].filter(Boolean).join(" · ");
  byId("attendees").textContent = meeting?.attendees.length ? `Attendees: ${listed(meeting.attendees)}` : "";
  for (const caution of app.querySelectorAll(".caution")) caution.textContent = footerOf(shown);
  app.classList.toggle("unquoted", !byId("quoting").checked);
  if (!meeting) return drawLog();
  drawItems();
  drawMarkers();
  drawTranscript();
}

function applySearch() {
  clearTimeout(searchTimer);
  const query = queryOf(search.value, report.spellings);
  if (!state.meeting) logQuery = search.value;
  if (isSame(query, state.query)) return;
  state.query = query;
  if (!state.meeting) return searchLog();
  findHits();
  if (state.selected && !editor && !matchesItem(state.meeting, state.selected, query)) state.selected = null;
  draw();
  if (hits.length) revealLines([hits[0]]);
}

function enterTranscript() {
  showPane("transcript");
  const position = state.line ?? state.selected?.anchor ?? null;
  if (position === null) stepThroughLines(0);
  else chooseLine(position);
}

function actionOf({ key, target, ctrlKey, metaKey, altKey, shiftKey }) {
  if (altKey) return null;
  if (ctrlKey || metaKey) return state.meeting && { z: shiftKey ? redo : undo, y: ctrlKey && redo }[key.toLowerCase()];
  if (key === "/") return () => (search.focus(), search.select());
  if (!state.meeting) return null;
  const item = cards.has(itemInFocus()) ? itemInFocus() : null;
  const onItem = (action) => item && (() => (action(state.meeting, item), focusItem(item)));
  const inTranscript = transcript.contains(target);
  const step = inTranscript ? stepThroughLines : target.closest(".card") && stepThroughItems;
  const actions = {
    j: () => stepThroughItems(1),
    k: () => stepThroughItems(-1),
    ArrowDown: step && (() => step(1)),
    ArrowUp: step && (() => step(-1)),
    c: item && stands(item) && onItem(advance),
    e: item && stands(item) && (() => startEditing(item)),
    x: onItem(toggleDismissed),
    a: addItem,
    u: undo,
    t: enterTranscript,
    Escape: inTranscript && item && (() => focusItem(item)),
  };
  return actions[key];
}

// While an item is edited no letter is a shortcut, wherever the focus has gone.
function keyWhileEditing(event, typing) {
  if (event.key === "Escape" && !event.isComposing && event.target !== search) return closeEditor(editor.touched);
  const writes = (event.key.length === 1 || event.key === "Backspace") && !event.ctrlKey && !event.metaKey;
  if (writes && !typing && !(event.key === " " && event.target.closest("button, summary"))) resumeTyping();
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input:not([type=range], [type=checkbox]), select, textarea, dialog");
  if (event.key === "Escape" && byId("more").open) return void (byId("more").open = false);
  if (editor) return keyWhileEditing(event, typing);
  const action = !typing && !event.defaultPrevented && actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
});

search.addEventListener("input", () => {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(applySearch, SEARCH_DELAY_MILLISECONDS);
});
search.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !search.value) search.blur();
  if (event.key !== "Enter" || event.isComposing) return;
  applySearch();
  if (state.meeting) stepThroughHits(event.shiftKey ? -1 : 1);
});
byId("confidence").addEventListener("input", (event) => {
  state.threshold = Number(event.target.value);
  draw();
});
byId("filters").addEventListener("input", searchLog);
byId("quoting").addEventListener("input", draw);
byId("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await openReviewed(target.files[0]);
  target.value = "";
});
byId("heading").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  keepHeading();
});

const CLICKS = {
  copy: copyMarkdown,
  save: () => saveReviewed(state.meeting),
  "save-page": savePage,
  open: () => byId("file").click(),
  print: () => print(),
  "confirm-rest": () => change(state.meeting, () => [...cards.keys()].forEach(confirmItem)),
  discard,
  add: addItem,
  undo,
  redo,
  transcript: clickTranscript,
  "edit-heading": editHeading,
  "heading-done": keepHeading,
  "heading-cancel": () => byId("heading").close(),
  "heading-speakers": addSpeakers,
  "next-hit": () => stepThroughHits(1),
  "previous-hit": () => stepThroughHits(-1),
  "show-decisions": () => showPane("decisions"),
  "show-transcript": () => showPane("transcript"),
  "show-more": showMore,
  "close-dialog": () => byId("copy-by-hand").close(),
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
document.addEventListener("click", ({ target }) => target.closest("#more summary, #more label") || (byId("more").open = false), true);

function setPrinting(printing) {
  finishEditing();
  if (printing === log.printing) return;
  log.printing = printing;
  if (!state.meeting) draw();
}

transcript.addEventListener("scroll", followScrolling, { passive: true });
new ResizeObserver(followScrolling).observe(transcript);
addEventListener("resize", () => {
  if (state.meeting) drawMarkers();
  growEditor();
});
addEventListener("popstate", followAddress);
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
addEventListener("storage", async ({ key }) => {
  const meeting = meetings.find((each) => key === STORAGE_PREFIX + each.key);
  if (!meeting) return;
  if (meeting === state.meeting) editor = null; // What was typed here has been kept, and the other tab has it.
  await recall(meeting);
  Object.assign(meeting, { undo: [], redo: [] }); // A step back would undo the other tab's work too.
  draw();
});
// The browser keeps changes, but only a saved file is the record.
addEventListener("beforeunload", (event) => {
  finishEditing();
  if (changedNow && meetings.some((meeting) => meeting.unsaved)) event.preventDefault();
});

async function start() {
  const changed = meetings.filter(stored);
  if (changed.length) await Promise.allSettled(changed.map(recall));
  history.scrollRestoration = "manual";
  byId("quoting").checked = report.quoting;
  app.hidden = false;
  await followAddress();
  const stranded = meetings.find(hasChangesElsewhere);
  if (stranded) notify(`${nameOf(stranded)} has unsaved changes on an earlier page. To save them, make that page again with its options.`);
}

start();
