// Streamlit sends a field's text only when the field is left. Until the server has it, the text is
// kept in this tab's storage, so that a reload brings it back, and a download waits for it.
const STORED = "rag_lab_unsent";
const DOWNLOAD = '[data-testid="stDownloadButton"] button';
const MOST_WAIT_MS = 10_000;

function start() {
  let known = {}; // by a field's class: the checksums of the texts that the server has had
  let unsent = {};
  let waitingDownload = null; // its label, since the button itself may be drawn anew
  const filled = new WeakSet();
  const field = (name) => document.querySelector(`.${name} :is(input, textarea)`);
  const allSent = () => !Object.keys(unsent).some(field);
  try {
    unsent = JSON.parse(sessionStorage.getItem(STORED)) ?? {};
  } catch {} // Storage may be blocked or full. Downloads still wait.

  function store() {
    for (const [name, text] of Object.entries(unsent)) {
      if (known[name]?.includes(checksum(text))) delete unsent[name];
    }
    try {
      sessionStorage.setItem(STORED, JSON.stringify(unsent));
    } catch {}
  }

  function bringBack() {
    for (const [name, text] of Object.entries(unsent)) {
      const input = known[name] && field(name);
      if (!input || filled.has(input)) continue;
      // React hears only of a value that is set through the element's own class.
      Object.getOwnPropertyDescriptor(input.constructor.prototype, "value").set.call(input, text);
      input.dispatchEvent(new Event("input", { bubbles: true }));
      setTimeout(() => input.dispatchEvent(new FocusEvent("focusout", { bubbles: true })));
    }
  }

  function onInput({ target }) {
    const classes = target.closest('[data-testid="stElementContainer"]')?.classList ?? [];
    const name = [...classes].find((each) => each in known);
    if (!name) return; // A key's field is never among them.
    filled.add(target);
    unsent[name] = target.value;
    store();
  }

  function onEnter({ key, isComposing, target }) {
    if (key !== "Enter" || isComposing || !target.matches('[data-testid="stTextInput"] input')) return;
    const form = target.closest('[class*="st-key-form-"]');
    setTimeout(() => form?.querySelector('[class*="st-key-submit-"] button')?.click());
  }

  function onClick(event) {
    const button = event.target.closest(DOWNLOAD);
    if (!button || !event.isTrusted || allSent()) return;
    event.stopPropagation();
    button.focus(); // Not every browser leaves the field on a click.
    waitingDownload = button.textContent;
    setTimeout(download, MOST_WAIT_MS);
  }

  function download() {
    const buttons = [...document.querySelectorAll(DOWNLOAD)];
    buttons.find((each) => each.textContent === waitingDownload)?.click();
    waitingDownload = null;
  }

  document.addEventListener("input", onInput);
  addEventListener("keydown", onEnter, true);
  addEventListener("click", onClick, true);
  addEventListener("beforeunload", () => document.activeElement?.blur());
  new MutationObserver(bringBack).observe(document.body, { childList: true, subtree: true });
  return (checksums) => {
    known = checksums;
    store();
    bringBack();
    if (allSent()) setTimeout(download);
  };
}

// Adler-32, as Python's zlib has it.
function checksum(text) {
  let [low, high] = [1, 0];
  for (const byte of new TextEncoder().encode(text)) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return high * 65536 + low;
}

export default ({ data }) => (window.keepTypedText ??= start())(JSON.parse(data.json));
