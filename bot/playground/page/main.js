import { initComposer } from "./composer.js";
import { renderClock, renderFrame, initFrame } from "./frame.js";
import { renderMessages } from "./messages.js";
import { connectSocket, state } from "./state.js";
import { updateRelativeTimes } from "./time.js";

initFrame();
initComposer();
setInterval(updateRelativeTimes, 250);
setInterval(renderClock, 1000);
connectSocket(async () => {
  if (!state.context) return;
  renderFrame();
  await renderMessages();
});
