// The address says what is open, so the browser's back button works and an item can be bookmarked.
// It names meetings and items by their ids, which no edit changes.

const isLog = meetings.length !== 1;
let logQuery = "";
let followedAddress = null;

function addressOf(meeting, place = {}) {
  return `#${new URLSearchParams({ ...(isLog && { meeting: meeting.id }), ...place })}`;
}

function noteAddress() {
  const address = addressOf(state.meeting, state.selected ? { decision: state.selected.id } : {});
  if (address !== location.hash) history.replaceState({ pane: app.dataset.pane }, "", address);
}

const isShown = (pane) => byId(`${pane}-pane`).offsetHeight > 0;

// On a phone each change of pane is a step in the history, so that Back returns to the other one.
function showPane(name, remembering = !isShown(name)) {
  if (remembering) {
    history.replaceState({ pane: app.dataset.pane }, "");
    history.pushState({ pane: name }, "");
  }
  app.dataset.pane = name;
  for (const pane of ["decisions", "transcript"]) byId(`show-${pane}`).setAttribute("aria-pressed", pane === name);
  if (name === "decisions") growEditor();
  else if (awaitedLines) revealLines(...awaitedLines);
}

async function followAddress() {
  const { hash } = location;
  const address = new URLSearchParams(hash.slice(1));
  const meeting = (isLog ? meetings.find(({ id }) => id === address.get("meeting")) : meetings[0]) ?? null;
  if (meeting && meeting === state.meeting && history.state?.pane) return showPane(history.state.pane, false);
  finishEditing();
  if (meeting && !meeting.whole) await unpack(meeting);
  if (hash !== location.hash) return;
  if (!state.meeting) followedAddress = hash;
  Object.assign(state, { meeting, selected: null, line: null });
  app.dataset.view = meeting ? "meeting" : "log";
  byId("log").hidden = Boolean(meeting);
  for (const id of ["meeting", "save", "edit-heading", "confirm-rest", "discard"]) byId(id).hidden = !meeting;
  byId("back").hidden = !meeting || !isLog;
  if (meeting) openMeeting(meeting, meeting.items.find(({ id }) => id === address.get("decision")), address.get("line") - 1);
  else openLog();
}

function openMeeting(meeting, item, line) {
  // A search that found this meeting by its name would hide all that is in it.
  const finds = (each) => matchesItem(meeting, each, state.query);
  if (item ? !finds(item) : !meeting.items.some(finds) && !matchingLines(meeting, state.query).length) state.query = [];
  if (!state.query.length) search.value = "";
  buildTimeline(meeting);
  buildTranscript(meeting);
  findHits();
  showPane("decisions", false);
  draw();
  if (isLog) byId("title").focus();
  if (item) focusItem(item);
  else if (hits.length || meeting.lines[line]) {
    state.line = meeting.lines[line] ? line : hits[0];
    hitIndex = hits.indexOf(state.line);
    showPane("transcript", false);
    draw();
    revealLines([state.line]);
  }
  followScrolling();
}

function openLog() {
  search.value = logQuery;
  state.query = queryOf(logQuery, report.spellings);
  offerNames(meetings);
  draw();
  // The reader comes back to the link that was followed, or to its meeting if that item is gone.
  const links = [...document.querySelectorAll("#meetings a")];
  const linkTo = (address) => links.find((each) => each.hash === address);
  const followed = linkTo(followedAddress) ?? linkTo(followedAddress?.split("&")[0]);
  followed?.focus({ preventScroll: true });
  followed?.scrollIntoView({ block: "center" });
}
