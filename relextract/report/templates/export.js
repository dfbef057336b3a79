// Copying the minutes, saving and opening the reviewed file, and saving a corrected copy of the page.

const TOAST_MILLISECONDS = 3500;
let toastTimer;

function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), TOAST_MILLISECONDS);
}

// Unlike a toast, this stays until it is answered. Each answer is a label and what it does.
function notify(message, answers = [["Close"]]) {
  const answer = ([label, action]) =>
    button(label, action ? "primary" : "", () => {
      byId("notice").hidden = true;
      action?.();
      draw();
    });
  byId("notice").replaceChildren(element("span", "", printable(message)), ...answers.map(answer));
  byId("notice").hidden = false;
}

const shownMeetings = () => (state.meeting ? [state.meeting] : meetings);

async function copyMarkdown() {
  finishEditing();
  const markdown = markdownOf(shownMeetings(), byId("quoting").checked);
  try {
    await navigator.clipboard.writeText(markdown);
    toast(`Copied all ${tally(standingItems(shownMeetings()))} as Markdown`);
  } catch {
    byId("markdown").value = markdown;
    byId("copy-by-hand").showModal();
    byId("markdown").select();
  }
}

// A browser does not tell a page whether a download was refused or cancelled. Only the reader knows.
function download(parts, type, stem, ending, shown) {
  const link = element("a");
  link.href = URL.createObjectURL(new Blob(parts, { type }));
  link.download = `${stem.replace(/[^\p{L}\p{N}._-]+/gu, "-").slice(-100).replace(/^\.+/, "")}${ending}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
  const sent = shown.filter((meeting) => meeting.unsaved).map((meeting) => [meeting, snapshot(meeting)]);
  const arrived = () => sent.forEach(([meeting, text]) => markSaved(meeting, text));
  if (sent.length) notify(`Did ${link.download} arrive in your downloads just now? A later copy may have a number in its name.`, [["Yes, it is there", arrived], ["No"]]);
  else toast(`Downloading ${link.download}`);
}

async function saveReviewed(meeting) {
  finishEditing();
  await unpack(meeting);
  const text = `${JSON.stringify(reviewedFile(meeting), null, 1)}\n`;
  download([text], "application/json", meeting.id, ".labelled.json", [meeting]);
}

async function openReviewed(file) {
  finishEditing();
  try {
    const [meeting, record] = await readReviewed(JSON.parse(await file.text()));
    byId("notice").hidden = true;
    change(meeting, () => restore(meeting, JSON.stringify(record)));
    markSaved(meeting, snapshot(meeting));
    if (meeting === state.meeting) draw();
    else location.hash = addressOf(meeting);
    toast(`Opened ${printable(file.name)}. Undo brings back what was here.`);
  } catch (error) {
    const cause = error instanceof SyntaxError || error instanceof TypeError ? "it is not a file that Save JSON wrote" : error.message;
    notify(`Cannot open ${file.name}: ${cause}.`);
  }
}

// What a mail preview shows, where scripts do not run.
function withoutScripts(shown) {
  const entry = (meeting, item) => {
    const quotes = byId("quoting").checked && (shown.length === 1 || !isPacked) ? item.quotes : [];
    const quoted = quotes.map((at) => element("div", "quote", `${attribution(meeting, at)}: ${oneLine(meeting.lines[at].text)}`));
    const made = element("li", "decision", element("strong", "", oneLine(item.text)), asideOf(item), ...quoted);
    return Object.assign(made, { value: item.number });
  };
  const group = (meeting, { heading, owner, items }) => [
    heading && element("h4", "", heading),
    owner && element("h5", "", owner),
    element("ol", "", ...items.map((item) => entry(meeting, item))),
  ];
  const sections = shown.map((meeting) =>
    element(
      "div",
      "",
      shown.length > 1 && element("h3", "", nameOf(meeting)),
      ...particularsOf(meeting).map((line) => element("p", "aside", line)),
      ...standingGroups(meeting).flatMap((each) => group(meeting, each)),
    ),
  );
  return element("div", "", element("h1", "", titleOf(shown)), ...sections, element("p", "caution", footerOf(shown))).outerHTML;
}

function meetingData(meeting, packing) {
  const columns = ["id", "speaker", "start", "end", "text"];
  const data = {
    ...picked(meeting, ["id", "lineCount", "speakerCount", "range"]),
    ...recordOf(meeting),
    key: crypto.getRandomValues(new Uint32Array(3)).join("-"), // Changes to the copy are the copy's own.
  };
  if (packing) {
    const cited = meeting.items.flatMap(({ evidence }) => evidence.map((at) => [at, columns.map((name) => meeting.lines[at][name])]));
    return { ...data, cited: Object.fromEntries(cited) };
  }
  const transcript = Object.fromEntries(columns.map((name) => [name, meeting.lines.map((line) => line[name])]));
  const labels = meeting.lines.map(({ id, speaker, start, end, text, ...more }, n) => [n, more]);
  transcript.labels = Object.fromEntries(labels.filter(([, more]) => Object.keys(more).length));
  return { ...data, transcript: { ...transcript, rest: meeting.rest } };
}

// From an open meeting of a log, the copy holds that meeting alone.
async function savePage() {
  finishEditing();
  await fileRead;
  const shown = shownMeetings();
  const packing = isPacked && !state.meeting;
  const copy = { ...report, quoting: byId("quoting").checked, meetings: shown.map((each) => meetingData(each, packing)) };
  const data = byId("data").cloneNode();
  data.textContent = JSON.stringify(copy).replaceAll("<", "\\u003c").replaceAll(">", "\\u003e");
  // Only the page's own: an extension may have added others.
  const head = [...document.head.querySelectorAll("meta, link[rel=icon]"), element("title", "", titleOf(shown)), ownStyle];
  const packed = packing ? [...document.querySelectorAll("[id^=packed-]")] : [];
  const markup = (nodes) => nodes.map((node) => `${node.outerHTML}\n`);
  const parts = [
    ...['<!doctype html>\n<html lang="en">\n<head>\n', ...markup(head), "</head>\n<body>\n"],
    ...[blankApp, ...markup([data, ownScript, ...packed])],
    `<noscript>${withoutScripts(shown)}</noscript>\n</body>\n</html>\n`,
  ];
  // It is not the record that `summarize` reads, so changes stay "not saved".
  download(parts, "text/html", state.meeting?.id ?? "decision-log", ".corrected.html", []);
}
