// The message box, and the picker that opens over it.

import { buildCommandRequest, buildSuggestions } from "./commands.js";
import { getById, setChildren, createElement } from "./dom.js";
import { sendRequest, state } from "./state.js";

const messageInput = getById("entry");
let items = [];
let activeIndex = -1;

export function prefillComposer(line) {
  messageInput.value = line;
  messageInput.focus();
  messageInput.scrollLeft = messageInput.scrollWidth;
  showPicker();
}

function showPicker() {
  const suggestions = state.context && buildSuggestions(messageInput.value);
  setChildren(getById("notice"));
  getById("picker").hidden = !suggestions;
  items = suggestions?.items ?? [];
  const createRow = ({ name, description, line }, index) =>
    createElement(
      "div",
      { role: "option", id: `suggestion-${index}`, onclick: () => prefillComposer(line) },
      createElement("b", {}, name),
      description && createElement("small", {}, description),
    );
  setChildren(getById("picker-title"), suggestions?.title);
  setChildren(getById("suggestions"), items.map(createRow));
  highlightRow(suggestions?.unfinished && items.length ? 0 : -1);
}

function hidePicker() {
  getById("picker").hidden = true;
  items = [];
  highlightRow(-1);
}

function highlightRow(index) {
  activeIndex = index;
  const rows = [...getById("suggestions").children];
  rows.forEach((row, rowIndex) => (row.ariaSelected = rowIndex === index));
  rows[index]?.scrollIntoView({ block: "nearest" });
  messageInput.setAttribute("aria-activedescendant", rows[index]?.id ?? "");
}

function onKey(event) {
  if (event.key === "Escape") return hidePicker();
  if (!items.length || event.isComposing) return;
  if (event.key === "ArrowDown") highlightRow((activeIndex + 1) % items.length);
  else if (event.key === "ArrowUp") highlightRow((activeIndex < 1 ? items.length : activeIndex) - 1);
  else if (event.key === "Tab" || (event.key === "Enter" && activeIndex >= 0))
    prefillComposer(items[Math.max(activeIndex, 0)].line);
  else return;
  event.preventDefault();
}

/** Discord's app turns "@Ann" into a mention as it is typed. */
function convertMentions(text) {
  const findUserByName = (name) => state.context.users.find((user) => user.name.toLowerCase() === name.toLowerCase());
  return text.replace(/(?<!\S)@(\w+)/g, (matchedText, name) =>
    findUserByName(name) ? `<@${findUserByName(name).id}>` : matchedText,
  );
}

async function submitLine(event) {
  event.preventDefault();
  const line = messageInput.value.trim();
  if (!line || !state.context) return;
  const request = line.startsWith("/") ? buildCommandRequest(line) : { do: "chat", text: convertMentions(line) };
  messageInput.value = "";
  hidePicker();
  getById("scroller").scrollTop = 0;
  getById("composer").ariaBusy = true;
  const { failed, error } = request.error ? request : await sendRequest(request);
  if (failed || error) messageInput.value ||= line;
  setChildren(getById("notice"), failed ? "The application did not respond" : error);
  getById("composer").ariaBusy = false;
}

export function initComposer() {
  messageInput.oninput = showPicker;
  messageInput.onkeydown = onKey;
  messageInput.onblur = hidePicker;
  getById("composer").onsubmit = submitLine;
  getById("slash").onclick = () => prefillComposer("/");
  getById("notice").onclick = () => setChildren(getById("notice"));
  getById("picker").onmousedown = (event) => event.preventDefault(); // The box keeps the focus.
}
