// Makes a plain text area bearable for Python: Enter keeps the indent, and Tab adds one.
// After Escape, Tab moves on as it does elsewhere, so the keyboard is never trapped.
const EDITOR = ".st-key-code-editor textarea";
const INDENT = "    ";

export default function () {
  let escaped = false;

  function onFocus({ target }) {
    if (!target.matches?.(EDITOR)) return;
    escaped = true; // Someone who only tabs through the page changes nothing.
    Object.assign(target, { spellcheck: false, autocapitalize: "off" });
    target.setAttribute("autocorrect", "off");
  }

  function onPointer() {
    setTimeout(() => (escaped = false));
  }

  function onKey(event) {
    const area = event.target;
    if (!area.matches?.(EDITOR) || event.isComposing) return;
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    const line = area.value.slice(0, area.selectionStart).split("\n").pop();
    let typed = null;
    if (event.key === "Enter") {
      typed = "\n" + line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? INDENT : "");
    } else if (event.key === "Tab" && !escaped && area.selectionStart === area.selectionEnd) {
      typed = INDENT;
    }
    escaped = event.key === "Escape";
    if (typed === null) return;
    event.preventDefault();
    document.execCommand("insertText", false, typed); // Unlike setting the value, it can be undone.
  }

  const listeners = { focusin: onFocus, pointerup: onPointer, keydown: onKey };
  for (const [name, listener] of Object.entries(listeners)) {
    document.addEventListener(name, listener, true);
  }
  return () => {
    for (const [name, listener] of Object.entries(listeners)) {
      document.removeEventListener(name, listener, true);
    }
  };
}
