// Render Discord's markdown as DOM elements.

import { prefillComposer } from "./composer.js";
import { createElement, createExternalLink } from "./dom.js";
import { findChannel, switchView, getCurrentUser, findUser } from "./state.js";
import { createTimestamp } from "./time.js";

export const getEmojiUrl = (id) => `/cdn/emojis/${id}.png`;

const createWrapperRule = (tag) => (inner) => createElement(tag, {}, renderInlineMarkdown(inner));

// At each position the first rule that matches wins. A rule is a pattern and a function of its groups.
const INLINE_RULES = [
  [/\\([^\p{L}\p{N}\s])/uy, (character) => character],
  [/```(?:[\w+-]+\n)?\n*([^]+?)\n*```\n?/y, (code) => createElement("pre", {}, createElement("code", {}, code))],
  [/(``?)([^]*?[^`])\1(?!`)/y, (_, code) => createElement("code", {}, code)],
  [/<a?:(\w+):(\d+)>/y, (name, id) => createElement("img.emoji", { src: getEmojiUrl(id), alt: `:${name}:` })],
  [/<@!?(\d+)>/y, (id) => createElement("span.mention", {}, `@${findUser(id)?.name ?? "unknown-user"}`)],
  [/<#(\d+)>/y, createChannelMention],
  [
    /<\/([-\w ]+):\d+>/y,
    (name) => createElement("button.mention", { onclick: () => prefillComposer(`/${name} `) }, `/${name}`),
  ],
  [/<t:(-?\d{1,12})(?::([tTdDfFsSR]))?>/y, (seconds, style) => createTimestamp(Number(seconds), style)],
  [/(@everyone|@here)/y, (text) => createElement("span.mention", {}, text)],
  [/\[([^[\]\n]+)\]\(<?(https?:\/\/[^\s)>]+)>?\)/y, (text, url) => createExternalLink(url, renderInlineMarkdown(text))],
  [/<(https?:\/\/[^\s>]+)>/y, (url) => createExternalLink(url, url)],
  [/(https?:\/\/[^\s<]*[^\s<.,:;"')\]*_|~])/y, (url) => createExternalLink(url, url)],
  [/\|\|([^]+?)\|\|/y, createSpoiler],
  [/\*\*((?:\\[^]|[^\\])+?)\*\*(?!\*)/y, createWrapperRule("strong")],
  [/__((?:\\[^]|[^\\])+?)__(?!_)/y, createWrapperRule("u")],
  [/\*(?=\S)((?:\*\*|\\[^]|[^\\*])+?)(?<=\S)\*(?!\*)/y, createWrapperRule("em")],
  [/\b_((?:__|\\[^]|[^\\_])+?)_\b/y, createWrapperRule("em")],
  [/~~([^]+?)~~/y, createWrapperRule("s")],
];

// These rules apply only at the start of a line.
const BLOCK_RULES = [
  [/>>> ([^]*)/y, createQuote],
  [/((?:> .*(?:\n|$))+)/y, (lines) => createQuote(lines.replace(/^> /gm, ""))],
  [
    /(#{1,3}) +(\S.*)\n?/y,
    (marks, text) => createElement(`div.heading.level-${marks.length}`, {}, renderInlineMarkdown(text)),
  ],
  [/-# +(\S.*)\n?/y, createWrapperRule("div.subtext")],
  [/((?: *[-*] +\S.*(?:\n|$))+)/y, (lines) => createList("ul", lines)],
  [/((?: *\d{1,9}\. +\S.*(?:\n|$))+)/y, (lines) => createList("ol", lines)],
];
const LINE_START_RULES = [...BLOCK_RULES, ...INLINE_RULES];

export const renderMarkdown = (text) => parseMarkdown(text, LINE_START_RULES);
export const renderInlineMarkdown = (text) => parseMarkdown(text, INLINE_RULES);

function parseMarkdown(text, lineStartRules) {
  const nodes = [];
  for (let offset = 0; offset < text.length;) {
    const [length, node] = applyFirstRule(
      text,
      offset,
      offset === 0 || text[offset - 1] === "\n" ? lineStartRules : INLINE_RULES,
    );
    if (typeof node === "string" && typeof nodes.at(-1) === "string") nodes[nodes.length - 1] += node;
    else nodes.push(node);
    offset += length;
  }
  return nodes;
}

function applyFirstRule(text, offset, rules) {
  for (const [pattern, createNode] of rules) {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    if (match) return [match[0].length, createNode(...match.slice(1))];
  }
  return [1, text[offset]];
}

function createQuote(text) {
  return createElement("blockquote", {}, parseMarkdown(text, LINE_START_RULES.slice(2))); // Quotes don't nest.
}

function createList(tag, lines) {
  const items = lines
    .trimEnd()
    .split("\n")
    .map((line) => createElement("li", {}, renderInlineMarkdown(line.replace(/^ *\S+ +/, ""))));
  return createElement(tag, { start: tag === "ol" && parseInt(lines) }, items);
}

function createSpoiler(text) {
  const revealSpoiler = ({ currentTarget }) =>
    currentTarget.replaceWith(createElement("span.revealed", {}, renderInlineMarkdown(text)));
  return createElement(
    "button.spoiler",
    { "aria-label": "Spoiler", onclick: revealSpoiler },
    createElement("span", {}, renderInlineMarkdown(text)),
  );
}

export function createChannelMention(id) {
  const channel = findChannel(id);
  if (!channel || channel.kind === "voice") return createElement("span.mention", {}, `#${channel?.name ?? "unknown"}`);
  return createElement("button.mention", { onclick: () => switchView(getCurrentUser(), id) }, `#${channel.name}`);
}
