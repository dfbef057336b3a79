// The editors of an item and of a meeting's title, date and attendees.

const STATUS_NAMES = {
  decision: { unreviewed: "Not reviewed", confirmed: "Confirmed", dismissed: "Rejected as wrong" },
  action: { unreviewed: "Not reviewed", confirmed: "Open", done: "Done", dismissed: "Rejected as wrong" },
};

// While an item is edited: { item, before, form, fields, typing }. The form outlives each drawing of the list.
let editor = null;

function setChoices(select, names, chosen) {
  select.replaceChildren(...Object.entries(names).map(([value, name]) => new Option(name, value)));
  select.value = chosen in names ? chosen : "confirmed";
}

function offerNames(shown) {
  const spoken = (meeting) => (meeting === state.meeting ? [...meeting.attendees, ...speakersOf(meeting)] : []);
  const names = shown.flatMap((meeting) => [...meeting.items.map(({ owner }) => owner), ...spoken(meeting)]);
  byId("names").replaceChildren(...[...new Set(names.filter(Boolean))].map((name) => new Option(oneLine(name))));
}

function formOf(item) {
  const input = (value) => Object.assign(element("input"), { type: "text", value: value ?? "", autocomplete: "off" });
  const fields = {
    text: Object.assign(element("textarea"), { rows: 2, value: item.text, placeholder: "What was decided?" }),
    ...{ kind: element("select"), outcome: element("select"), owner: input(item.owner), due: input(item.due) },
    status: element("select"),
  };
  const labels = { kind: "Kind", outcome: "Outcome", owner: "Owner", due: "Deadline", status: "Status" };
  const labelled = Object.entries(labels).map(([name, label]) => {
    fields[name].setAttribute("aria-label", label);
    return element("label", "", label, fields[name]);
  });
  fields.text.setAttribute("aria-label", "Wording");
  fields.owner.setAttribute("list", "names");
  setChoices(fields.kind, { decision: "Decision", action: "Action" }, item.kind);
  setChoices(fields.outcome, { adopted: "Adopted", rejected: "Rejected", deferred: "Deferred" }, item.outcome ?? "adopted");
  const followKind = (status) => {
    const action = fields.kind.value === "action";
    setChoices(fields.status, STATUS_NAMES[fields.kind.value], status);
    fields.outcome.parentElement.hidden = action;
    fields.owner.parentElement.hidden = fields.due.parentElement.hidden = !action;
  };
  // To go through an item and keep it is to confirm it.
  followKind(item.status === "unreviewed" ? "confirmed" : item.status);
  fields.kind.addEventListener("input", () => followKind(fields.status.value));

  const buttons = [button("Done", "primary", () => closeEditor(true)), button("Cancel", "", () => closeEditor(false))];
  const form = element("div", "editor", fields.text, element("div", "fields", ...labelled), element("div", "card-foot", ...buttons));
  form.addEventListener("input", () => {
    editor.touched = changedNow = true;
    growEditor();
    keepDraft();
  });
  form.addEventListener("focusin", ({ target }) => target.matches("textarea, input") && (editor.typing = target));
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("textarea, input")) return;
    event.preventDefault();
    closeEditor(true);
  });
  return { form, fields, typing: fields.text };
}

function growEditor() {
  const field = editor?.fields.text;
  if (!field?.offsetHeight) return;
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight + field.offsetHeight - field.clientHeight}px`;
}

// Whatever else is clicked during an edit, the keys go on to its words.
const resumeTyping = () => editor?.typing.focus({ preventScroll: true });

// The item as the form has it. Emptied words stay as they were.
function drafted() {
  const { item, fields } = editor;
  const [kind, text] = [fields.kind.value, oneLine(fields.text.value) || item.text];
  const ofAction = (field) => (kind === "action" && oneLine(field.value)) || null;
  return {
    ...picked(item, FIELDS),
    ...{ kind, text, owner: ofAction(fields.owner), due: ofAction(fields.due), status: fields.status.value },
    outcome: kind === "action" ? null : fields.outcome.value,
    written_by: text === item.text ? item.written_by : null,
  };
}

// A phone may end the page at any moment, so what is typed is kept before it is done.
function keepDraft() {
  const record = recordOf(state.meeting);
  record.items = record.items.map((item) => (item.id === editor.item.id ? drafted() : item)).filter(({ text }) => text);
  keep(state.meeting, record);
}

function startEditing(item, before) {
  finishEditing();
  editor = { item, before: before ?? snapshot(state.meeting), touched: false, ...formOf(item) };
  offerNames([state.meeting]);
  focusItem(item);
  editor.fields.text.setSelectionRange(item.text.length, item.text.length);
}

// Leaving the editor in any way but Cancel keeps what was typed.
function finishEditing(keeping = editor?.touched) {
  if (!editor) return;
  const [{ item, before }, draft] = [editor, drafted()];
  editor = null;
  if (keeping && draft.text) Object.assign(item, draft);
  else restore(state.meeting, before);
  commit(state.meeting, before);
  draw();
}

function closeEditor(keeping) {
  finishEditing(keeping);
  if (state.selected) focusItem(state.selected);
  else byId("add").focus();
}

// The chosen line becomes the evidence only if the reader can see it.
function addItem() {
  const line = chosenLineInView();
  finishEditing();
  const { meeting } = state;
  const [before, item] = [snapshot(meeting), newItem(meeting)];
  if (line !== null) toggleEvidence(item, line);
  meeting.items.push(item);
  sortItems(meeting);
  startEditing(item, before);
}

// During an edit, this is part of that edit.
function changeEvidence(item, position) {
  if (item !== editor?.item) {
    return change(state.meeting, () => {
      toggleEvidence(item, position);
      confirmItem(item);
    });
  }
  toggleEvidence(item, position);
  sortItems(state.meeting);
  editor.touched = true;
  keepDraft();
}

const namesIn = (text) => [...new Set(text.split(/[\n;]/).map(oneLine).filter(Boolean))];

function editHeading() {
  finishEditing();
  const { id, title, date, attendees } = state.meeting;
  Object.assign(byId("heading-title"), { value: title ?? "", placeholder: oneLine(id) });
  byId("heading-date").value = date ?? "";
  byId("heading-attendees").value = attendees.join("\n");
  byId("heading-speakers").hidden = !speakersOf(state.meeting).length;
  byId("heading").showModal();
}

function addSpeakers() {
  const field = byId("heading-attendees");
  field.value = namesIn([field.value, ...speakersOf(state.meeting)].join("\n")).join("\n");
}

function keepHeading() {
  if (!byId("heading-date").reportValidity()) return;
  byId("heading").close();
  const [title, date, attendees] = HEADING.map((name) => byId(`heading-${name}`).value);
  change(state.meeting, () => Object.assign(state.meeting, { title: oneLine(title) || null, date: date || null, attendees: namesIn(attendees) }));
}
