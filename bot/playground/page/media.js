// A message's pictures, files and embeds.

import { getById, setChildren, createElement, createExternalLink } from "./dom.js";
import { renderInlineMarkdown, renderMarkdown } from "./markdown.js";

const isPicture = (file) => /^image\/(png|jpeg|gif|webp)$/.test(file.content_type);

/** Decode a message's pictures before rendering. Pictures that fail to decode are omitted from the result. */
export async function decodePictures(message, cachedPictures) {
  const pictures = new Map();
  const decodePicture = async ({ url, description, filename }) => {
    const picture =
      cachedPictures.get(url) ??
      createElement("img.picture", { src: url, alt: description ?? filename, onclick: openZoomDialog });
    await picture.decode();
    pictures.set(url, picture);
  };
  const outcomes = await Promise.allSettled(message.files.filter(isPicture).map(decodePicture));
  return { pictures, complete: outcomes.every(({ status }) => status === "fulfilled") };
}

function openZoomDialog({ target }) {
  const dialog = setChildren(
    getById("zoom"),
    createElement("img", { src: target.src, alt: target.alt }),
    createElement("p", {}, target.alt),
  );
  dialog.onclick = () => dialog.close();
  dialog.showModal();
}

export function renderMedia({ files, embeds }, pictures) {
  const unembeddedFiles = new Set(files);
  const takeEmbeddedPicture = (part) => {
    const file = files.find(({ filename }) => part?.url === `attachment://${filename}`);
    unembeddedFiles.delete(file);
    return pictures.get(file?.url);
  };
  const embedElements = embeds.map((item) => renderEmbed(item, takeEmbeddedPicture));
  return [...[...unembeddedFiles].map((file) => pictures.get(file.url) ?? createDownloadLink(file)), ...embedElements];
}

function createDownloadLink({ url, filename, size }) {
  const formattedSize = size < 1024 ? `${size} bytes` : `${(size / 1024).toFixed(1)} KB`;
  return createElement(
    "div.file",
    {},
    createElement("a", { href: url, download: filename }, filename),
    createElement("small", {}, formattedSize),
  );
}

function renderEmbed(
  { author, title, url, description, fields = [], image, thumbnail, footer, color },
  takeEmbeddedPicture,
) {
  const renderField = (item) =>
    createElement(
      item.inline ? "div.inline" : "div",
      {},
      createElement("strong", {}, renderInlineMarkdown(item.name)),
      createElement("div", {}, renderMarkdown(item.value)),
    );
  const thumbnailElement = takeEmbeddedPicture(thumbnail);
  const embedElement = createElement(
    "div.embed",
    {},
    thumbnailElement && createElement("div.thumbnail", {}, thumbnailElement),
    author && createElement("strong", {}, author.name),
    title && createElement("div.title", {}, url ? createExternalLink(url, title) : renderInlineMarkdown(title)),
    description && createElement("div", {}, renderMarkdown(description)),
    fields.length && createElement("div.fields", {}, fields.map(renderField)),
    takeEmbeddedPicture(image),
    footer && createElement("small", {}, footer.text),
  );
  if (color) embedElement.style.borderColor = `#${color.toString(16).padStart(6, "0")}`;
  return embedElement;
}
