// Everything on the page is built from elements and text nodes, never from HTML, so that text stays text.

export const getById = (id) => document.getElementById(id);

/** createElement("p.small", {title: "x", onclick}, ...children). Falsy attributes and children are omitted. */
export function createElement(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else if (value || value === "") element.setAttribute(key, value === true ? "" : value);
  }
  return setChildren(element, ...children);
}

export function setChildren(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Set the children of `parent` without moving those at the right index, which keep focus and pending clicks. */
export function reconcileChildren(parent, children) {
  for (const existingChild of [...parent.children]) if (!children.includes(existingChild)) existingChild.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

export const createAvatar = (user) => createElement("img.avatar", { src: user.avatar, alt: "" });

export const isHttpUrl = (url) => /^https?:\/\//i.test(url ?? "");

export const createExternalLink = (url, ...children) =>
  createElement("a", { href: isHttpUrl(url) && url, target: "_blank", rel: "noopener noreferrer" }, children);
