// Switching between the log and a meeting, and wiring up the controls and keys.

const SEARCH_DELAY_MILLISECONDS = 120;

const app = byId("app");
const search = byId("search");
const isLog = meetings.length !== 1;
let searchTimer;
let logQuery = "";
let openedAddress = null;

function draw() {
  byId("threshold").textContent = state.threshold ? `≥ ${state.threshold}%` : "any";
  const shown = state.meeting ? [state.meeting] : meetings;
  const total = counted(shown.flatMap((meeting) => meeting.decisions).filter((d) => d.text && !d.rejected).length, "decision");
  byId("facts").textContent = `${total} · ${state.meeting ? meetingFacts(state.meeting) : counted(meetings.length, "meeting")}`;
  if (!state.meeting) return drawLog();
  const decisions = listedDecisions(state.meeting);
  if (!decisions.includes(state.selected)) state.selected = null;
  drawDecisions(decisions);
  drawMarkers(decisions);
  drawTranscript(decisions);
}

function showPane(name) {
  app.dataset.pane = name;
  for (const pane of ["decisions", "transcript"]) byId(`show-${pane}`).setAttribute("aria-pressed", pane === name);
}

// The address says what is open, so the browser's back button works and a decision can be bookmarked.
function followAddress() {
  finishEditing();
  const address = new URLSearchParams(location.hash.slice(1));
  const meeting = meetings[isLog ? address.get("meeting") - 1 : 0] ?? null;
  if (!state.meeting) openedAddress = location.hash;
  Object.assign(state, { meeting, selected: null, line: null });
  app.dataset.view = meeting ? "meeting" : "log";
  byId("log").hidden = Boolean(meeting);
  byId("meeting").hidden = byId("save").hidden = !meeting;
  byId("back").hidden = !meeting || !isLog;
  byId("title").textContent = meeting ? oneLine(meeting.id) : "Decision log";
  if (meeting) openMeeting(meeting, meeting.decisions[address.get("decision") - 1]);
  else openLog();
}

function openMeeting(meeting, decision) {
  // A search that found this meeting by its name would hide all that is in it.
  const finds = (d) => matchesSearch(meeting, d);
  if (decision ? !finds(decision) : !meeting.decisions.some(finds) && !matchingLines(meeting).length) state.terms = [];
  if (!state.terms.length) search.value = "";
  buildTimeline(meeting);
  buildTranscript(meeting);
  findHits();
  showPane("decisions");
  draw();
  if (isLog) byId("title").focus();
  if (decision) jumpToDecision(decision);
  else stepThroughHits(1);
  followScrolling();
}

function openLog() {
  search.value = logQuery;
  state.terms = searchTerms(logQuery);
  draw();
  // The reader comes back to the link that was followed, or to its meeting if that decision is gone.
  const links = [...document.querySelectorAll("#meetings a")];
  const linkTo = (address) => links.find((each) => each.hash === address);
  const followed = linkTo(openedAddress) ?? linkTo(openedAddress?.split("&")[0]);
  followed?.focus({ preventScroll: true });
  followed?.scrollIntoView({ block: "center" });
}

function applySearch() {
  clearTimeout(searchTimer);
  const terms = searchTerms(search.value);
  if (!state.meeting) logQuery = search.value;
  if (String(terms) === String(state.terms)) return;
  state.terms = terms;
  if (state.meeting) findHits();
  if (state.selected && !matchesSearch(state.meeting, state.selected)) state.selected = null;
  draw();
  if (state.meeting && hits.length && transcript.clientHeight) revealLines([hits[0]]);
}

function enterTranscript() {
  showPane("transcript");
  const position = state.line ?? state.selected?.anchor ?? null;
  if (position === null) stepThroughLines(0);
  else chooseLine(position);
}

function actionOf({ key, target }) {
  if (key === "/") return () => (search.focus(), search.select());
  if (!state.meeting) return null;
  const decision = cards.has(decisionInFocus()) ? decisionInFocus() : null;
  const inTranscript = transcript.contains(target);
  const step = inTranscript ? stepThroughLines : target.closest(".card") && stepThroughDecisions;
  const actions = {
    j: () => stepThroughDecisions(1),
    k: () => stepThroughDecisions(-1),
    ArrowDown: step && (() => step(1)),
    ArrowUp: step && (() => step(-1)),
    e: decision && !decision.rejected && (() => startEditing(decision)),
    x: decision && (() => toggleRejected(decision)),
    a: addDecision,
    t: enterTranscript,
    Escape: inTranscript && decision && (() => focusDecision(decision)),
  };
  return actions[key];
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input[type=search], textarea, dialog");
  const action = !typing && !event.ctrlKey && !event.metaKey && !event.altKey && actionOf(event);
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

const CLICKS = {
  copy: copyMarkdown,
  save: () => saveLabels(state.meeting),
  add: addDecision,
  transcript: clickTranscript,
  "next-hit": () => stepThroughHits(1),
  "previous-hit": () => stepThroughHits(-1),
  "show-decisions": () => showPane("decisions"),
  "show-transcript": () => showPane("transcript"),
  "close-dialog": () => byId("copy-by-hand").close(),
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);

transcript.addEventListener("scroll", followScrolling, { passive: true });
new ResizeObserver(followScrolling).observe(transcript);
addEventListener("resize", () => state.meeting && drawMarkers([...cards.keys()]));
addEventListener("hashchange", followAddress);
addEventListener("beforeprint", () => finishEditing());
// Changes live in this tab alone: browser storage would let other local files read the transcript.
addEventListener("beforeunload", (event) => {
  finishEditing();
  if (meetings.some((meeting) => meeting.unsaved)) event.preventDefault();
});

history.scrollRestoration = "manual";
app.hidden = false;
followAddress();
