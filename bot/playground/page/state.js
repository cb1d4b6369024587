// This tab's copy of the server's state, and the WebSocket that updates it.

export const state = { context: null, messageOrder: [], messages: new Map(), clockOffsetSeconds: 0, open: false };

export const getServerTime = () => Date.now() / 1000 + state.clockOffsetSeconds;
export const findUser = (id) => state.context.users.find((user) => user.id === id);
export const findChannel = (id) => state.context.channels.find((channel) => channel.id === id);
export const filterChannelsByType = (types) =>
  state.context.channels.filter(({ kind, type }) => kind !== "dm" && (!types?.length || types.includes(type)));
export const getCurrentUser = () => findUser(state.context.me);
export const getCurrentChannel = () => findChannel(state.context.here);

const SOCKET_CLOSED_RESULT = { error: "The playground is not running." };
const pendingRequests = new Map();
let socket;
let lastRequestId = 0;

export function connectSocket(onChange) {
  socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
  socket.onmessage = ({ data }) => {
    const update = JSON.parse(data);
    const messagesById = new Map([...state.messages, ...update.messages.map((message) => [message.id, message])]);
    state.open = true;
    state.clockOffsetSeconds = update.now - Date.now() / 1000;
    state.context = update.place ?? state.context;
    state.messageOrder = update.order;
    state.messages = new Map(update.order.map((id) => [id, messagesById.get(id)]));
    const renderPromise = onChange();
    for (const result of update.results) renderPromise.then(() => resolveRequest(result.ticket, result));
  };
  socket.onclose = () => {
    state.open = false;
    for (const requestId of pendingRequests.keys()) resolveRequest(requestId, SOCKET_CLOSED_RESULT);
    onChange();
    setTimeout(connectSocket, 1000, onChange);
  };
}

function resolveRequest(requestId, result) {
  pendingRequests.get(requestId)?.(result);
  pendingRequests.delete(requestId);
}

/** Send `request`. Resolves after rendering, to {}, {failed} if the bot didn't answer, or {error}. */
export function sendRequest(request) {
  if (!state.open) return Promise.resolve(SOCKET_CLOSED_RESULT);
  socket.send(JSON.stringify({ ...request, ticket: ++lastRequestId }));
  return new Promise((resolve) => pendingRequests.set(lastRequestId, resolve));
}

export const switchView = (person, channelId) => sendRequest({ do: "look", as: person.name, channel: channelId });
