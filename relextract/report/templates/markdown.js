// The minutes as Markdown, equal to what markdown.py writes. No search or slider leaves anything out.

const ENTITIES = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

function escapedMarkdown(text) {
  return oneLine(text)
    .replace(/[\\`*_[\]|~#$@]|:(?=\/\/)/g, "\\$&")
    .replace(/\](?=\()|www(?=\.)/gi, "$&\\")
    .replace(/[<>&]/g, (character) => ENTITIES[character]);
}

function titleOf(shown) {
  if (shown.length === 1) return `Decisions: ${nameOf(shown[0])}`;
  return `Decision log: ${tally(standingItems(shown))} in ${counted(shown.length, "meeting")}`;
}

function particularsOf({ date, attendees }) {
  return [date && `Date: ${date}`, attendees.length && `Attendees: ${listed(attendees)}`].filter(Boolean);
}

function asideOf(item) {
  const aside = [...remarksOf(item), ...(isDoubtful(item) ? [report.doubtful] : [])].join("; ");
  return aside && ` (${aside})`;
}

function itemMarkdown(meeting, item, quoting) {
  const bullet = `${item.number}. `;
  const mark = `${" ".repeat(bullet.length)}>`;
  const quotes = (quoting ? item.quotes : []).map((position) => {
    const { start, text } = meeting.lines[position];
    const source = escapedMarkdown(attribution(meeting, position));
    return `\n${mark} “${escapedMarkdown(text)}” ${start === null ? `(${source})` : `— ${source}`}`;
  });
  const aside = escapedMarkdown(asideOf(item));
  return `${bullet}**${escapedMarkdown(item.text)}**${aside && ` ${aside}`}${quotes.join(`\n${mark}`)}`;
}

function markdownOf(shown, quoting) {
  const level = shown.length > 1 ? "###" : "##";
  const blocks = shown.flatMap((meeting) => [
    shown.length > 1 && `## ${escapedMarkdown(nameOf(meeting))}`,
    ...particularsOf(meeting).map(escapedMarkdown),
    ...standingGroups(meeting).flatMap(({ heading, owner, items }) => [
      heading && `${level} ${heading}`,
      owner && `${level}# ${escapedMarkdown(owner)}`,
      ...items.map((item) => itemMarkdown(meeting, item, quoting)),
    ]),
    !meeting.items.some(stands) && report.noDecisions,
  ]);
  return `${[`# ${escapedMarkdown(titleOf(shown))}`, ...blocks.filter(Boolean), `*${footerOf(shown)}*`].join("\n\n")}\n`;
}
