// Render Discord's timestamps against the fake server's clock.

import { createElement } from "./dom.js";
import { getServerTime } from "./state.js";

const DATE_STYLES = {
  t: { timeStyle: "short" },
  T: { timeStyle: "medium" },
  d: { dateStyle: "short" },
  D: { dateStyle: "long" },
  f: { dateStyle: "long", timeStyle: "short" },
  F: { dateStyle: "full", timeStyle: "short" },
  s: { dateStyle: "short", timeStyle: "short" },
  S: { dateStyle: "short", timeStyle: "medium" },
};
const SECONDS_PER_UNIT = { year: 31536000, month: 2592000, day: 86400, hour: 3600, minute: 60, second: 1 };
const RELATIVE_FORMAT = new Intl.RelativeTimeFormat("en");

export const formatDate = (seconds, style) => new Date(seconds * 1000).toLocaleString("en", DATE_STYLES[style]);

function formatRelativeTime(seconds) {
  const offsetSeconds = seconds - getServerTime();
  const [unit, unitSeconds] = Object.entries(SECONDS_PER_UNIT).find(
    ([, unitSeconds]) => Math.abs(offsetSeconds) >= unitSeconds || unitSeconds === 1,
  );
  return RELATIVE_FORMAT.format(Math.round(offsetSeconds / unitSeconds), unit);
}

export function createTimestamp(seconds, style = "f") {
  const isRelative = style === "R";
  const text = isRelative ? formatRelativeTime(seconds) : formatDate(seconds, style);
  return createElement(
    "time.stamp",
    { title: formatDate(seconds, "F"), "data-live": isRelative && String(seconds) },
    text,
  );
}

export function updateRelativeTimes() {
  for (const element of document.querySelectorAll("[data-live]")) {
    const text = formatRelativeTime(Number(element.dataset.live));
    if (element.textContent !== text) element.textContent = text;
  }
}
