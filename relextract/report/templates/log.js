// The log: every meeting's items, the hits of a search with their text, or the open actions by owner.

const ROWS_AT_A_TIME = 300;
const LINES_AT_FIRST = 4;
const REDRAW_MILLISECONDS = 250;
const SLICE_MILLISECONDS = 30;

const log = {
  limit: ROWS_AT_A_TIME,
  lines: new Map(), // For each meeting that the search has come to, the positions of its matching lines.
  expanded: new Set(),
  scanning: null, // The search that is under way.
  printing: false,
  drawn: null,
};

function link(target, className, ...children) {
  return Object.assign(element("a", className, ...children), { href: target });
}

// Paper has every item, whatever is searched for. The other filters choose what a printed log is of.
function logFilters() {
  const [since, open] = [byId("since").value, byId("open-only").checked];
  const owner = queryOf(byId("owner").value, report.spellings);
  return { since, open, owner, query: log.printing ? [] : state.query, actionsOnly: open || owner.length > 0 };
}

// Oldest first, or newest, and those without a date last.
function meetingsSince(since) {
  const direction = byId("newest").checked ? -1 : 1;
  return meetings
    .filter(({ date }) => !since || (date && date >= since))
    .sort((a, b) => !a.date - !b.date || direction * (a.date ?? "").localeCompare(b.date ?? "") || a.index - b.index);
}

function itemsFound(meeting, { open, owner, query }) {
  const wanted = (item) =>
    (log.printing || isConfident(item)) &&
    (!open || isOpen(item)) &&
    (!owner.length || matches(owner, searchKey(item.owner ?? ""))) &&
    matchesItem(meeting, item, query);
  return meeting.items.filter((item) => stands(item) && wanted(item));
}

// Meetings that decided something on the subject come before those that only mention it.
function logEntries(filters) {
  const { since, query, actionsOnly } = filters;
  const searchingLines = query.length && !actionsOnly;
  const named = ({ id, title }) => !actionsOnly && (!query.length || matches(query, searchKey(`${id} ${title ?? ""}`)));
  return meetingsSince(since)
    .map((meeting) => ({ meeting, items: itemsFound(meeting, filters), lines: (searchingLines && log.lines.get(meeting)) || [] }))
    .filter(({ meeting, items, lines }) => items.length || lines.length || named(meeting))
    .sort((a, b) => (query.length ? !a.items.length - !b.items.length : 0));
}

function loggedItem(meeting, item, query, underOwner = false) {
  // A search may have matched evidence that is not among the usual quotes.
  const matching = query.length ? item.evidence.filter((at) => matches(query, searchKey(lineText(meeting.lines[at])))) : [];
  const quoted = [...new Set([...item.quotes, ...matching.slice(0, 1)])].sort((a, b) => a - b);
  const where = underOwner ? [meeting.date, nameOf(meeting)] : [item.owner && oneLine(`owner: ${item.owner}`)];
  const outcome = !underOwner && sectionOf(item) !== "decisions" && element("span", "outcome", item.outcome ?? item.kind);
  const made = link(
    addressOf(meeting, { decision: item.id }),
    "logged",
    element("span", "", outcome, element("span", "statement", ...markedText(item.text, [], query))),
    standingOf(item),
    remarksLine([...where.filter(Boolean), ...remarksOf(item)], query),
    ...quoted.map((position) => quoteOf(meeting, position, [], query)),
  );
  const finish = () => {
    const { status } = item;
    notify(`Done: ${oneLine(item.text)}`, [["Undo", () => change(meeting, () => (item.status = status))], ["Close"]]);
    change(meeting, () => (item.status = "done"));
  };
  return element("li", "", made, underOwner && button("Mark done", "quiet", finish));
}

function mentionsOf(meeting, lines, query) {
  const shown = log.expanded.has(meeting) ? lines : lines.slice(0, LINES_AT_FIRST);
  const expand = () => {
    log.expanded.add(meeting);
    draw();
  };
  const made = element("div", "mentions");
  const fill = () =>
    made.append(
      ...shown.map((position) => link(addressOf(meeting, { line: position + 1 }), "", quoteOf(meeting, position, [], query))),
      ...(shown.length < lines.length ? [button(`All ${counted(lines.length, "matching line")}`, "quiet", expand)] : []),
    );
  if (meeting.whole) fill();
  else unpack(meeting).then(fill);
  return made;
}

function meetingEntry({ meeting, items, lines }, query) {
  const head = element(
    "div",
    "entry-head",
    meeting.date && element("time", "", meeting.date),
    element("h2", "", link(addressOf(meeting), "", ...markedText(nameOf(meeting), [], query))),
    element("span", "aside", meetingFacts(meeting)),
  );
  const ordered = outline(meeting).flatMap((group) => group.items).filter((item) => items.includes(item));
  const none = meeting.items.length ? "No item is left to show." : report.noDecisions;
  return element(
    "section",
    "entry",
    head,
    element("ol", "", ...ordered.map((item) => loggedItem(meeting, item, query))),
    !items.length && !query.length && element("p", "aside", none),
    lines.length && mentionsOf(meeting, lines, query),
  );
}

// Owners in alphabetical order, and last the actions that have none.
function ownerEntries(entries, query, limit) {
  const keyOf = ([, item]) => oneLine(item.owner ?? "").toLowerCase();
  const actions = entries.flatMap(({ meeting, items }) => items.map((item) => [meeting, item]));
  const owners = new Map();
  for (const action of actions) owners.set(keyOf(action), owners.get(keyOf(action)) ?? []).get(keyOf(action)).push(action);
  const sections = [];
  let left = limit;
  for (const key of [...owners.keys()].sort((a, b) => !a - !b || a.localeCompare(b))) {
    if (left <= 0) break;
    const owned = owners.get(key);
    const name = element("h2", "", oneLine(owned[0][1].owner ?? "") || report.noOwner);
    const head = element("div", "entry-head", name, element("span", "aside", counted(owned.length, "open action")));
    sections.push(element("section", "entry", head, element("ol", "", ...owned.slice(0, left).map((each) => loggedItem(...each, query, true)))));
    left -= owned.length;
  }
  return [sections, actions.length > limit];
}

// While a search goes on, `quietly` leaves the list alone unless it has changed: the reader may be about to click.
function drawLog(quietly = false) {
  const filters = logFilters();
  const entries = logEntries(filters);
  const limit = log.printing ? Infinity : log.limit;
  let rows = 0;
  const shown = entries.filter(({ items, lines }) => {
    const fits = rows < limit;
    rows += 1 + items.length + (lines.length && LINES_AT_FIRST);
    return fits;
  });
  const look = shown.map(({ meeting, lines }) => `${meeting.index} ${lines.length}`).join();
  if (!quietly || look !== log.drawn) {
    const [sections, more] = filters.open ? ownerEntries(entries, filters.query, limit) : [shown.map((entry) => meetingEntry(entry, filters.query))];
    byId("meetings").replaceChildren(...sections);
    log.more = more;
  }
  log.drawn = look;
  byId("show-more").hidden = !(log.more ?? shown.length < entries.length);
  drawLogStatus(entries, filters);
}

function drawLogStatus(entries, { since, query, actionsOnly }) {
  const items = entries.flatMap((entry) => entry.items);
  const lines = entries.reduce((total, entry) => total + entry.lines.length, 0);
  const found = actionsOnly ? counted(items.length, "action") : tally(items) + (query.length ? ` and ${counted(lines, "matching line")}` : "");
  const undated = since && meetings.filter(({ date }) => !date).length;
  const status = [
    entries.length || log.scanning ? `${found} in ${counted(entries.length, "meeting")}` : "Nothing matches.",
    log.printing && since && `since ${since}`,
    log.printing && byId("owner").value && `owner: ${byId("owner").value}`,
    log.scanning && "still searching…",
    undated && `${counted(undated, "meeting")} without a date left out`,
  ];
  const filtering = query.length || state.threshold || since || actionsOnly;
  byId("log-status").textContent = filtering ? status.filter(Boolean).join(" · ") : "";
  byId("log-status").classList.toggle("chosen", Boolean(since || actionsOnly));
  const unsaved = meetings.filter((meeting) => meeting.unsaved).map((meeting) =>
    element("span", "", `${nameOf(meeting)}: not saved`, button("Save changes as JSON", "quiet", () => saveReviewed(meeting))),
  );
  byId("unsaved").replaceChildren(...unsaved);
}

// Items are found at once. Transcripts are searched in the order shown, in slices that leave the page free.
async function searchLog() {
  const filters = logFilters();
  const mine = filters.query.length && !filters.actionsOnly ? {} : null;
  Object.assign(log, { limit: ROWS_AT_A_TIME, lines: new Map(), expanded: new Set(), scanning: mine });
  if (!mine) return draw();
  const candidates = await candidatesAmong(meetingsSince(filters.since), filters.query);
  if (log.scanning !== mine) return;
  draw();
  const deciding = new Set(candidates.filter((meeting) => itemsFound(meeting, filters).length));
  let [drawnAt, restedAt] = [performance.now(), performance.now()];
  for (const meeting of candidates.sort((a, b) => deciding.has(b) - deciding.has(a))) {
    await scan(meeting);
    if (performance.now() - restedAt > SLICE_MILLISECONDS) {
      await new Promise((resolve) => setTimeout(resolve));
      restedAt = performance.now();
    }
    if (log.scanning !== mine) return;
    log.lines.set(meeting, matchingLines(meeting, filters.query));
    if (performance.now() - drawnAt > REDRAW_MILLISECONDS && !state.meeting) {
      drawLog(true);
      drawnAt = performance.now();
    }
  }
  log.scanning = null;
  if (!state.meeting) drawLog(true);
}

function showMore() {
  log.limit += ROWS_AT_A_TIME;
  draw();
}
