// Copying as Markdown, which equals what markdown.py writes, and saving as labelled JSON.

const ENTITIES = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };
const TOAST_MILLISECONDS = 3500;
let toastTimer;

function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), TOAST_MILLISECONDS);
}

function escapedMarkdown(text) {
  return oneLine(text)
    .replace(/[\\`*_[\]|~#$@]|:(?=\/\/)/g, "\\$&")
    .replace(/\](?=\()|www(?=\.)/gi, "$&\\")
    .replace(/[<>&]/g, (character) => ENTITIES[character]);
}

function decisionMarkdown(meeting, decision, index) {
  const bullet = `${index + 1}. `;
  const doubtful = decision.text === decision.found && decision.confidence < 70;
  const aside = [...tagsOf(decision), ...(doubtful ? ["doubtful, not reviewed"] : [])].join("; ");
  const mark = `${" ".repeat(bullet.length)}>`;
  const quotes = decision.quotes.map((position) => {
    const line = meeting.lines[position];
    const source = escapedMarkdown(attribution(line));
    return `\n${mark} “${escapedMarkdown(line.text)}”${source && ` — ${source}`}`;
  });
  return `${bullet}**${escapedMarkdown(decision.text)}**${aside && ` (${escapedMarkdown(aside)})`}${quotes.join(`\n${mark}`)}`;
}

// Each of `lists` is a meeting with the decisions to write.
function markdownOf(lists, total) {
  const title = state.meeting
    ? `Decisions: ${state.meeting.id}`
    : `Decision log: ${counted(total, "decision")} in ${counted(lists.length, "meeting")}`;
  const blocks = lists.flatMap(([meeting, decisions]) => [
    ...(state.meeting ? [] : [`## ${escapedMarkdown(meeting.id)}`]),
    ...(decisions.length ? decisions.map((d, index) => decisionMarkdown(meeting, d, index)) : [report.noDecisions]),
  ]);
  return `${[`# ${escapedMarkdown(title)}`, ...blocks, `*${report.caution}*`].join("\n\n")}\n`;
}

async function copyMarkdown() {
  finishEditing();
  const filtered = !state.meeting && (state.terms.length || state.threshold);
  const lists = (state.meeting ? [state.meeting] : meetings)
    .map((meeting) => [meeting, standingDecisions(meeting)])
    .filter(([, decisions]) => decisions.length || !filtered);
  const total = lists.reduce((sum, [, decisions]) => sum + decisions.length, 0);
  const markdown = markdownOf(lists, total);
  try {
    await navigator.clipboard.writeText(markdown);
    toast(`Copied ${counted(total, "decision")} as Markdown`);
  } catch {
    byId("markdown").value = markdown;
    byId("copy-by-hand").showModal();
    byId("markdown").select();
  }
}

// A search is only a way of looking, so it leaves nothing out of the labels. The slider does.
function labelledMeeting(meeting) {
  const kept = meeting.decisions.filter((decision) => !decision.rejected && isConfident(decision));
  return {
    schema: report.labelledSchema,
    id: meeting.id,
    utterances: meeting.lines.map(({ id, speaker, start, end, text }) => ({ id, speaker, start, end, text })),
    summary: kept.map((decision, index) => ({
      id: `d${index + 1}`,
      section: decision.section === "actions" ? "actions" : "decisions",
      text: decision.text,
      utterances: decision.evidence.map((position) => meeting.lines[position].id),
    })),
  };
}

function saveLabels(meeting) {
  finishEditing();
  const labelled = labelledMeeting(meeting);
  const link = element("a");
  const text = `${JSON.stringify(labelled, null, 1)}\n`;
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = `${meeting.id.replace(/[^\p{L}\p{N}._-]+/gu, "-").slice(-100)}.labelled.json`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  meeting.unsaved = false;
  const unlinked = labelled.summary.filter((sentence) => !sentence.utterances.length).length;
  const warning = unlinked ? `, ${unlinked} without evidence` : "";
  toast(`Saved ${counted(labelled.summary.length, "decision")}${warning}, as ${link.download}`);
  draw();
}
