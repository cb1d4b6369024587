// Buttons and selects.

import { reconcileChildren, createAvatar, getById, setChildren, createElement, createExternalLink } from "./dom.js";
import { getEmojiUrl } from "./markdown.js";
import { filterChannelsByType, state } from "./state.js";

const BUTTON = 2;
const USER_SELECT = 5;
const CHANNEL_SELECT = 8;
const STYLES = { 1: "primary", 2: "secondary", 3: "success", 4: "danger" };

/** Update `container` to show `rows`. Buttons are reused by index, so that an update never drops a click. */
export function renderRows(container, rows, send) {
  const rowElements = rows.map((components, index) => {
    const row = container.children[index] ?? createElement("div.row");
    reconcileChildren(
      row,
      components.map((component, columnIndex) => renderControl(row.children[columnIndex], component, send)),
    );
    return row;
  });
  reconcileChildren(container, rowElements);
}

function renderControl(existingElement, component, send) {
  if (component.url) {
    const arrow = createElement("span", { "aria-hidden": "true" }, "↗");
    const link = createExternalLink(!component.disabled && component.url, renderLabel(component), arrow);
    link.className = "button secondary";
    return link;
  }
  const button = existingElement?.tagName === "BUTTON" ? existingElement : createElement("button");
  const sendWithBusyState = async (request) => {
    button.setAttribute("aria-busy", "true");
    await send({ ...request, component });
    button.removeAttribute("aria-busy");
  };
  button.disabled = Boolean(component.disabled);
  button.dataset.customId = component.custom_id;
  if (component.type === BUTTON) {
    button.className = `button ${STYLES[component.style]}`;
    button.ariaHasPopup = null;
    button.ariaLabel = component.label ? null : component.emoji.name;
    button.onclick = () => sendWithBusyState({ do: "click" });
    return setChildren(button, renderLabel(component));
  }
  const defaultOptions = listSelectOptions(component).filter((option) => option.default);
  button.className = defaultOptions.length ? "select" : "select empty";
  button.ariaHasPopup = "listbox";
  button.ariaLabel = component.placeholder ?? "Make a selection";
  button.onclick = () => openMenu(button, component, (values) => sendWithBusyState({ do: "select", values }));
  return setChildren(
    button,
    defaultOptions.length ? defaultOptions.map(renderLabel) : createElement("span", {}, button.ariaLabel),
  );
}

function renderLabel({ emoji, label }) {
  const picture =
    emoji?.id && createElement("img.emoji", { src: getEmojiUrl(emoji.id), alt: "", "data-emoji": emoji.name });
  const glyph = emoji && createElement("span.glyph", { "aria-hidden": "true", "data-emoji": emoji.name }, emoji.name);
  return [picture || glyph, label && createElement("span.label", {}, label)];
}

function listSelectOptions(select) {
  const defaults = select.default_values?.map(({ id }) => id);
  const toOption = ({ id }, label) => ({ value: id, label, default: defaults?.includes(id) });
  if (select.type === USER_SELECT) return state.context.users.map((user) => ({ ...toOption(user, user.name), user }));
  if (select.type !== CHANNEL_SELECT) return select.options;
  return filterChannelsByType(select.channel_types).map((channel) => toOption(channel, `#${channel.name}`));
}

function openMenu(button, select, submit) {
  const menu = getById("menu");
  const options = listSelectOptions(select);
  const [minValues, maxValues] = [select.min_values ?? 1, select.max_values ?? 1];
  const selectedValues = new Set(options.filter((option) => option.default).map((option) => option.value));
  const submitValues = (values) => {
    menu.hidePopover();
    submit(values);
  };
  const confirmButton = createElement(
    "button.button.primary",
    { onclick: () => submitValues([...selectedValues]) },
    "Select",
  );
  const items = options.map((option) => {
    const text = createElement(
      "span.text",
      {},
      option.label,
      option.description && createElement("small", {}, option.description),
    );
    const attributes = { role: "option", "aria-label": option.label, onclick: () => toggleValue(option.value) };
    return createElement(
      "button",
      attributes,
      option.user && createAvatar(option.user),
      renderLabel({ emoji: option.emoji }),
      text,
    );
  });
  const updateSelection = () => {
    items.forEach((item, index) => (item.ariaSelected = selectedValues.has(options[index].value)));
    confirmButton.disabled = selectedValues.size < minValues || selectedValues.size > maxValues;
  };
  const toggleValue = (value) => {
    if (maxValues > 1) {
      if (!selectedValues.delete(value)) selectedValues.add(value);
      updateSelection();
    } else if (!selectedValues.has(value)) submitValues([value]);
    else if (minValues === 0) submitValues([]);
    else menu.hidePopover(); // Like Discord, picking the same option again sends nothing.
  };
  updateSelection();
  setChildren(
    menu,
    createElement("div", { role: "listbox", "aria-label": button.ariaLabel }, items),
    maxValues > 1 && confirmButton,
  );
  menu.showPopover();
  const box = button.getBoundingClientRect();
  menu.style.width = `${box.width}px`;
  menu.style.left = `${box.left}px`;
  const fitsBelow = box.bottom + menu.offsetHeight + 8 < innerHeight;
  menu.style.top = `${fitsBelow ? box.bottom + 4 : Math.max(4, box.top - menu.offsetHeight - 4)}px`;
  items[0]?.focus();
}
