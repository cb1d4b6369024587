// The channel's messages. Each is updated in place, and only once its pictures are ready, to avoid layout shifts.

import { renderRows } from "./components.js";
import { reconcileChildren, createAvatar, getById, setChildren, createElement } from "./dom.js";
import { createChannelMention, renderMarkdown } from "./markdown.js";
import { decodePictures, renderMedia } from "./media.js";
import { sendRequest, findChannel, state } from "./state.js";
import { formatDate } from "./time.js";

const GROUP_SECONDS = 7 * 60;

class MessageView {
  message = null;
  pictures = new Map();
  top = createElement("div");
  content = createElement("div.content");
  media = createElement("div.media");
  rows = createElement("div.rows");
  foot = createElement("div");
  failure = createElement("p.failure", { role: "alert" });
  parts = [this.top, this.content, this.media, this.rows, this.foot, this.failure];
  element = createElement("article.message", { tabindex: "-1" }, this.parts);

  show(message, pictures) {
    const hasTextChanged = ["content", "loading", "edited"].some((key) => message[key] !== this.message?.[key]);
    Object.assign(this, { message, pictures });
    this.element.dataset.id = message.id;
    this.element.classList.toggle("ephemeral", message.ephemeral);
    this.element.classList.toggle("pinged", message.pingsMe);
    const onclick = () => this.send({ do: "delete" });
    const deleteButton =
      message.deletable && createElement("button.delete", { "aria-label": "Delete message", onclick }, "Delete");
    setChildren(this.top, message.used && renderCommandHeader(message.used), renderByline(message), deleteButton);
    if (hasTextChanged) setChildren(this.content, renderContent(message)); // Otherwise opened spoilers would close.
    reconcileChildren(this.media, renderMedia(message, pictures));
    renderRows(this.rows, message.rows, (request) => this.send(request));
    const dismissButton = createElement("button", { onclick: () => this.send({ do: "dismiss" }) }, "Dismiss message");
    setChildren(
      this.foot,
      message.ephemeral && createElement("p.private", {}, "Only you can see this · ", dismissButton),
    );
  }

  async send(request) {
    setChildren(this.failure);
    const { failed, error } = await sendRequest({ ...request, message: this.message.id });
    setChildren(this.failure, failed ? "This interaction failed" : error);
  }

  /** Update the thread link, which can change without an edit to the message. */
  showThread() {
    const { id, startsThread } = this.message;
    this.element.querySelector(".thread-link")?.remove();
    if (findChannel(id) && !startsThread)
      this.foot.before(createElement("p.thread-link", {}, "Thread: ", createChannelMention(id)));
  }
}

function renderCommandHeader({ user, command }) {
  return createElement(
    "div.used",
    {},
    createAvatar(user),
    createElement("b", {}, user.name),
    "used",
    createElement("span.mention", {}, `/${command}`),
  );
}

function renderByline({ author, time, silent }) {
  return createElement(
    "div.byline",
    {},
    createAvatar(author),
    createElement(author.moderator ? "b.moderator" : "b", {}, author.name),
    author.bot && createElement("span.tag", {}, "APP"),
    createElement("time", {}, formatDate(time, "t")),
    silent && createElement("span.silent", { title: "This message notified nobody" }, "@silent"),
  );
}

function renderContent({ id, author, content, loading, edited, startsThread }) {
  if (loading) return createElement("span.thinking", {}, `${author.name} is thinking…`);
  if (startsThread) return [createElement("span.muted", {}, "started a thread: "), createChannelMention(id)];
  const nodes = renderMarkdown(content);
  if (!content || !edited) return nodes;
  const editedMarker = createElement("small.edited", {}, " (edited)");
  const last = nodes.at(-1);
  if (!last.matches?.("div, blockquote")) return [nodes, editedMarker];
  last.append(editedMarker);
  return nodes;
}

function isContinuation(message, previous) {
  const hasSameAuthor = previous?.author.id === message.author.id && previous.ephemeral === message.ephemeral;
  return hasSameAuthor && !message.used && !message.silent && message.time - previous.time < GROUP_SECONDS;
}

let views = new Map();
let lastViewKey = "";
let renderQueue = Promise.resolve();

/** Return a promise that resolves once the DOM reflects every update received so far. */
export function renderMessages() {
  return (renderQueue = renderQueue.then(renderLatestState).catch(reportError));
}

async function renderLatestState() {
  const { messages, context } = state;
  const nextViews = new Map([...messages.keys()].map((id) => [id, views.get(id) ?? new MessageView()]));
  const changed = [...messages.values()].filter((message) => nextViews.get(message.id).message !== message);
  const decoded = await Promise.all(
    changed.map((message) => decodePictures(message, nextViews.get(message.id).pictures)),
  );
  // A picture that was replaced while it loaded no longer exists, and the update that replaces it has arrived.
  const isStale = state.messages !== messages && !decoded.every(({ complete }) => complete);
  if (isStale || state.context !== context) return renderLatestState();

  changed.forEach((message, index) => nextViews.get(message.id).show(message, decoded[index].pictures));
  const orderedViews = [...nextViews.values()];
  orderedViews.forEach((view, index) => {
    view.element.classList.toggle("continued", isContinuation(view.message, orderedViews[index - 1]?.message));
    view.showThread();
  });
  const scroller = getById("scroller");
  const isAtBottom = scroller.scrollTop > -40;
  const hasNewEphemeral = orderedViews.some(({ message }) => message.ephemeral && !views.has(message.id));
  reconcileChildren(
    getById("messages"),
    orderedViews.map((view) => view.element),
  );
  if (isAtBottom || hasNewEphemeral || lastViewKey !== `${context.me} ${context.here}`) scroller.scrollTop = 0;
  views = nextViews;
  lastViewKey = `${context.me} ${context.here}`;
}
