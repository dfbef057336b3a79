// The log: every meeting's decisions in one list, each a link into its meeting.

function link(target, className, ...children) {
  return Object.assign(element("a", className, ...children), { href: target });
}

function loggedDecision(meeting, decision, target) {
  // A search may have matched evidence that is not among the usual quotes.
  const matching = decision.evidence.find((position) => holdsTerms(searchableLine(meeting.lines[position])));
  const quoted = new Set([...decision.quotes, ...(state.terms.length && matching !== undefined ? [matching] : [])]);
  const made = link(
    `${target}&decision=${decision.number}`,
    "logged",
    element("span", "statement", ...markedText(decision.text, [], state.terms)),
    standingOf(decision),
    ...[...quoted].sort((a, b) => a - b).map((position) => quoteOf(meeting, { marks: {} }, position)),
  );
  return element("li", "", made);
}

function logEntry({ meeting, number, decisions, mentions }) {
  const target = `#meeting=${number}`;
  const head = element(
    "div",
    "entry-head",
    element("h2", "", link(target, "", ...markedText(meeting.id, [], state.terms))),
    element("span", "aside", meetingFacts(meeting)),
    meeting.unsaved && button("Save changes as JSON", "quiet", () => saveLabels(meeting)),
  );
  const none = meeting.decisions.length ? "No decision is left to show." : report.noDecisions;
  return element(
    "section",
    "entry",
    head,
    element("ol", "", ...decisions.map((decision) => loggedDecision(meeting, decision, target))),
    !decisions.length && !mentions && element("p", "aside", none),
    mentions && element("p", "mentions", link(target, "", `${counted(mentions, "matching line")} in the transcript →`)),
  );
}

function drawLog() {
  const searching = state.terms.length > 0;
  const entries = meetings
    .map((meeting, index) => ({
      meeting,
      number: index + 1,
      decisions: standingDecisions(meeting),
      mentions: matchingLines(meeting).length,
    }))
    .filter(({ meeting, decisions, mentions }) => decisions.length || mentions || holdsTerms(folded(meeting.id)));
  // Meetings that decided something on the subject come before those that only mention it.
  if (searching) entries.sort((a, b) => Boolean(b.decisions.length) - Boolean(a.decisions.length));
  byId("meetings").replaceChildren(...entries.map(logEntry));

  const sum = (count) => entries.reduce((total, entry) => total + count(entry), 0);
  const found = counted(sum((entry) => entry.decisions.length), "decision");
  const mentioned = searching ? ` and ${counted(sum((entry) => entry.mentions), "matching line")}` : "";
  const status = entries.length ? `${found}${mentioned} in ${counted(entries.length, "meeting")}` : "Nothing matches.";
  byId("log-status").textContent = searching || state.threshold ? status : "";
}
