// The page frame: channels, people, the title, the clock and the bot's permissions.

import { prefillComposer } from "./composer.js";
import { createAvatar, getById, setChildren, createElement } from "./dom.js";
import { sendRequest, getCurrentChannel, switchView, getCurrentUser, getServerTime, state, findUser } from "./state.js";

const CHANNEL_PREFIXES = { text: "#", thread: "↳", voice: "♪", dm: "@" };
const SUGGESTED_COMMANDS = ["hearts-learn", "hearts-daily", "hearts-tournament"];
const CLOCK_FORMAT = new Intl.DateTimeFormat("en", { weekday: "short", hour: "numeric", minute: "2-digit" });
let renderedContext = null;

const setDrawer = (open) => {
  document.body.classList.toggle("drawer-open", open);
  getById("drawer").ariaExpanded = open;
};

export function initFrame() {
  getById("drawer").onclick = () => setDrawer(true);
  getById("shade").onclick = () => setDrawer(false);
}

export function renderClock() {
  const text = state.context?.jumping ? "Moving on…" : `${CLOCK_FORMAT.format(getServerTime() * 1000)} »`;
  if (state.context && getById("clock").textContent !== text) getById("clock").textContent = text;
}

export function renderFrame() {
  const { context, open } = state;
  setChildren(getById("status"), open ? !context.online && "Waiting for the bot…" : "The playground is not running");
  renderClock();
  if (context === renderedContext) return;
  renderedContext = context;
  const { id, kind, name, archived, locked } = getCurrentChannel();
  const displayName = kind === "thread" ? name : CHANNEL_PREFIXES[kind] + name;
  history.replaceState(null, "", `?${new URLSearchParams({ as: getCurrentUser().name, channel: id })}`);
  setChildren(getById("server"), context.server);
  setChildren(
    getById("title"),
    createChannelPrefix(kind),
    name,
    (locked || archived) && createElement("small", {}, locked ? "locked" : "archived"),
  );
  setChildren(
    getById("welcome"),
    createElement("h2", {}, kind === "text" ? `Welcome to ${displayName}` : displayName),
    createElement("p", {}, "A stand-in for Discord, on your own computer."),
    renderSuggestedCommands(context.commands),
  );
  getById("entry").placeholder = `Message ${displayName} as ${getCurrentUser().name}`;
  getById("open-permissions").hidden = kind === "dm";
  setChildrenKeepingFocus(getById("channels"), renderChannelList(context.channels));
  setChildrenKeepingFocus(getById("people"), context.users.filter((user) => !user.bot).map(createPersonButton));
  setChildrenKeepingFocus(getById("jumps"), renderTimeSkips(context));
  setChildrenKeepingFocus(getById("permissions"), renderPermissionList(context.permissions));
}

function renderSuggestedCommands(commands) {
  const createLink = (name) => [
    createElement("button.mention", { onclick: () => prefillComposer(`/${name} `) }, `/${name}`),
    ", ",
  ];
  const links = SUGGESTED_COMMANDS.filter((name) => commands.some((command) => command.name === name)).map(createLink);
  return createElement(
    "p.worth-trying",
    {},
    "Try ",
    links,
    "playing as a friend, and the clock above, which moves time on.",
  );
}

function renderTimeSkips({ jumps, jumping }) {
  async function skipTime(by) {
    getById("jumps").hidePopover();
    getById("clock").ariaBusy = true;
    const { error } = await sendRequest({ do: "jump", by });
    setChildren(getById("notice"), error);
    getById("clock").ariaBusy = false;
  }
  const createButton = (by) => createElement("button", { disabled: jumping, onclick: () => skipTime(by) }, by);
  return [createElement("h3", {}, "Move time on by"), jumps.map(createButton)];
}

/** Replace the children of `parent`, and restore keyboard focus to the control at the same index. */
function setChildrenKeepingFocus(parent, children) {
  const listControls = () => [...parent.querySelectorAll("button, input")];
  const focusedIndex = listControls().indexOf(document.activeElement);
  setChildren(parent, children);
  listControls()[focusedIndex]?.focus();
}

const createChannelPrefix = (kind) => createElement("span.sign", { "aria-hidden": "true" }, CHANNEL_PREFIXES[kind]);

function navigateTo(person, channelId) {
  setDrawer(false);
  switchView(person, channelId);
}

function renderChannelList(channels) {
  const filterByKind = (kind) => channels.filter((channel) => channel.kind === kind);
  const appendThreads = (channel) => [channel, ...channels.filter(({ parent }) => parent === channel.id)];
  return [
    createElement("h3", {}, "Text channels"),
    filterByKind("text").flatMap(appendThreads).map(createChannelButton),
    createElement("h3", {}, "Voice channels"),
    filterByKind("voice").map(renderVoiceChannel),
    createElement("h3", {}, "Direct messages"),
    filterByKind("dm").map(createChannelButton),
  ];
}

function createChannelButton({ id, kind, name, unread, archived }) {
  return createElement(
    `button.channel.${kind}${archived ? ".archived" : ""}`,
    {
      "aria-current": id === state.context.here && "true",
      "data-name": name,
      onclick: () => navigateTo(getCurrentUser(), id),
    },
    createChannelPrefix(kind),
    createElement("span.name", {}, name),
    unread && createElement("span.badge", { title: "Unread pings" }, String(unread)),
  );
}

function renderVoiceChannel({ id, name, listeners }) {
  const isConnected = listeners.includes(state.context.me);
  return [
    createElement(
      "button.channel.voice",
      {
        "aria-pressed": String(isConnected),
        onclick: () => sendRequest({ do: "voice", channel: isConnected ? null : id }),
      },
      createChannelPrefix("voice"),
      createElement("span.name", {}, name),
      createElement("small", { "aria-hidden": "true" }, isConnected ? "disconnect" : "connect"),
    ),
    listeners.map(findUser).map((user) => createElement("div.listener", {}, createAvatar(user), user.name)),
  ];
}

function createPersonButton(user) {
  return createElement(
    "button.person",
    {
      "aria-label": user.name,
      "aria-pressed": String(user.id === state.context.me),
      onclick: () => navigateTo(user, getCurrentChannel().id),
    },
    createAvatar(user),
    createElement(user.moderator ? "span.moderator" : "span", {}, user.name),
    user.moderator && createElement("small", {}, "moderator"),
  );
}

function renderPermissionList(permissions) {
  const createToggle = (label, checked, buildRequest) => {
    const onchange = ({ target }) => sendRequest(buildRequest(target.checked));
    return createElement("label", {}, createElement("input", { type: "checkbox", checked, onchange }), label);
  };
  const createPermissionToggle = ({ name, label, granted }) =>
    createToggle(label, granted, (isChecked) => ({ do: "permit", name, granted: isChecked }));
  const { kind, archived, locked } = getCurrentChannel();
  return [
    createElement("h3", {}, "In this channel the bot may"),
    permissions.map(createPermissionToggle),
    kind === "thread" && [
      createElement("h3", {}, "This thread is"),
      createToggle("Archived", archived, (isChecked) => ({ do: "thread", archived: isChecked, locked })),
      createToggle("Locked", locked, (isChecked) => ({ do: "thread", archived, locked: isChecked })),
    ],
  ];
}
