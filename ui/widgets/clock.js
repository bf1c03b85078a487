// Asks for a rerun of its fragment every `seconds`, but only while the page is at rest.
//
// Each rerun carries the browser's copy of every widget, of the URL and of the page. Streamlit's own
// timer also fires while the server is changing those, and the old copy then undoes the change.
const STATE = "data-test-script-state";
const CAUSES = ["click", "keydown", "popstate"];
const ANSWER_MILLISECONDS = 1000; // A click that the server has not answered by then asked nothing.
const whenIdle = window.requestIdleCallback ?? ((action) => setTimeout(action, 50));

export default function ({ data: { seconds }, parentElement, setTriggerValue }) {
  parentElement.stopClock?.();
  const app = document.querySelector(`[${STATE}]`);
  let heldUntil = 0;
  const hold = () => (heldUntil = performance.now() + ANSWER_MILLISECONDS);
  const atRest = () => app.getAttribute(STATE) === "notRunning" && performance.now() > heldUntil;

  function tick() {
    if (!atRest()) return;
    hold();
    setTriggerValue("tick", true);
  }

  // A widget takes up its new value a moment after it is drawn, and before the browser is idle.
  const timer = setInterval(() => atRest() && whenIdle(tick), seconds * 1000);
  const answered = new MutationObserver(() => (heldUntil = 0));
  answered.observe(app, { attributeFilter: [STATE] });
  for (const cause of CAUSES) addEventListener(cause, hold, true);

  return (parentElement.stopClock = () => {
    heldUntil = Infinity;
    clearInterval(timer);
    answered.disconnect();
    for (const cause of CAUSES) removeEventListener(cause, hold, true);
  });
}
