// Parse a partial slash command, such as "/hearts level:easy han", and suggest completions.

import { filterChannelsByType, state } from "./state.js";

const STRING = 3;
const BOOLEAN = 5;
const USER = 6;
const CHANNEL = 7;

const containsIgnoringCase = (text, part) => text.toLowerCase().includes(part.trim().toLowerCase());

/** Return the option that takes text typed straight after the command, if there is one. */
const findPositionalOption = ({ options }) => (options[0]?.required || options.length === 1 ? options[0] : undefined);

/** Return the command that `line` names, the text before its first option, and each option with where its value starts. */
function parseCommandLine(line) {
  for (const command of state.context.commands) {
    const commandMatch = line.match(new RegExp(`^\\s*/${command.name.replaceAll(" ", "\\s+")}(?=\\s|$)`, "i"));
    if (!commandMatch) continue;
    const findOption = (name) => command.options.find((option) => option.name === name.toLowerCase());
    const optionMatches = [];
    const seenOptions = new Set(); // Pasted text may name an option that was already seen, which is then plain text.
    for (const match of line.matchAll(/(?<=\s)([-\w]+):/g)) {
      if (!optionMatches.length && line.slice(commandMatch[0].length, match.index).trim())
        seenOptions.add(findPositionalOption(command));
      const option = findOption(match[1]);
      if (option && !seenOptions.has(option)) optionMatches.push(match);
      seenOptions.add(option);
    }
    const providedOptions = optionMatches.map((match, index) => {
      const start = match.index + match[0].length;
      return { option: findOption(match[1]), start, text: line.slice(start, optionMatches[index + 1]?.index) };
    });
    return { command, positionalText: line.slice(commandMatch[0].length, optionMatches[0]?.index), providedOptions };
  }
  return null;
}

/** Return the request for a complete `line`, or {error}. */
export function buildCommandRequest(line) {
  const parsed = parseCommandLine(line);
  if (!parsed) return { error: `There is no command ${line.trim().split(/\s/)[0]} here.` };
  const { command, providedOptions, positionalText } = parsed;
  const nonEmptyOptions = providedOptions.filter(({ text }) => text.trim());
  const options = Object.fromEntries(nonEmptyOptions.map(({ option, text }) => [option.name, text.trim()]));
  if (positionalText.trim()) {
    const positionalOption = findPositionalOption(command);
    if (!positionalOption) return { error: `/${command.name} has no option ${positionalText.trim()}.` };
    options[positionalOption.name] = positionalText.trim();
  }
  return { do: "slash", command: command.name, options };
}

function listOptionValues(option) {
  if (option.choices?.length) return option.choices.map(({ name, value }) => ({ name, value: String(value) }));
  const toChoice = (name) => ({ name, value: name });
  if (option.type === BOOLEAN) return ["True", "False"].map(toChoice);
  if (option.type === USER) return state.context.users.map(({ name }) => toChoice(name));
  if (option.type === CHANNEL) return filterChannelsByType(option.channel_types).map(({ name }) => toChoice(name));
  return [];
}

/** Return {title, items, unfinished}. An item's `line` is the text once it is picked; Enter picks one only if `unfinished`. */
export function buildSuggestions(line) {
  if (!line.trimStart().startsWith("/")) return null;
  const parsed = parseCommandLine(line);
  if (!parsed || !(parsed.positionalText || parsed.providedOptions.length))
    return suggestCommands(line.trim().slice(1), parsed?.command);
  const last = parsed.providedOptions.at(-1);
  const word = line.match(/\S*$/)[0];
  const textBeforeWord = last?.text.slice(0, Math.max(0, last.text.length - word.length));
  return last && !isCompleteValue(last.option, textBeforeWord)
    ? suggestValues(line, last)
    : suggestOptions(line, parsed, word);
}

function isCompleteValue(option, text) {
  const values = listOptionValues(option).flatMap(({ name, value }) => [name.toLowerCase(), value.toLowerCase()]);
  return values.length ? values.includes(text.trim().toLowerCase()) : Boolean(text.trim());
}

function suggestCommands(text, exactCommand) {
  const matches = state.context.commands.filter(({ name }) => containsIgnoringCase(name, text));
  const items = matches.map(({ name, description }) => ({ name: `/${name}`, description, line: `/${name} ` }));
  return { title: items.length ? "Commands" : "No command matches", items, unfinished: !exactCommand };
}

function suggestOptions(line, { command, providedOptions }, word) {
  const unusedOptions = command.options.filter(
    (option) => !providedOptions.some((provided) => provided.option === option),
  );
  const items = unusedOptions
    .filter(({ name }) => name.startsWith(word.toLowerCase()))
    .map(({ name, description, required }) => ({
      name: required ? `${name} (required)` : name,
      description,
      line: `${line.slice(0, line.length - word.length)}${name}:`,
    }));
  const previous = providedOptions.at(-1)?.option;
  const inFreeText = previous?.type === STRING && !previous.choices?.length;
  const title = `/${command.name}: press Enter${items.length ? ", or add an option" : ""}`;
  return { title, items, unfinished: Boolean(word) && !inFreeText };
}

function suggestValues(line, { option, start, text }) {
  const matches = listOptionValues(option).filter(
    ({ name, value }) => containsIgnoringCase(name, text) || containsIgnoringCase(value, text),
  );
  const items = matches.map(({ name, value }) => ({ name, line: `${line.slice(0, start)}${value} ` }));
  return { title: `${option.name}: ${option.description}`, items, unfinished: !isCompleteValue(option, text) };
}
