// What every page needs of the browser, and Streamlit has no setting for.
const PHONE = "(max-width: 768px)";
// Streamlit's own words are in these. No text of a visitor's or a model's is.
const STREAMLITS_OWN = [
  "stFileUploaderDropzone", "InputInstructions", "stMainMenuPopover", "stElementToolbar",
  "stTooltipContent", "stTooltipErrorContent",
].map((name) => `[data-testid="${name}"]`).concat('[role="listbox"][data-empty]', '[role="dialog"] :is(h2, [slot="title"])').join();

// The page is redrawn between the clicks of a double click, so the second would land on whatever
// has moved under the pointer, such as the next file's Delete. A player's buttons are exempt.
function ignoreSecondClick(event) {
  const button = event.target.closest('[data-testid="stButton"]');
  if (event.detail > 1 && button && !button.closest('[class*="st-key-control-"]')) event.stopPropagation();
}

// Streamlit changes the page as it does for the browser's Back, and keeps its connection.
function followMenuLink(event) {
  const link = event.target.closest(".lab .menu a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.pathname !== location.pathname) {
    const address = location.href;
    history.replaceState({}, "", link.href);
    dispatchEvent(new PopStateEvent("popstate"));
    history.replaceState({}, "", address); // Streamlit adds the new one when its page arrives.
  }
  if (matchMedia(PHONE).matches) document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click();
}

const translated = new WeakMap(); // by text node, since the page's language may change again

function translate(words) {
  for (const part of document.querySelectorAll(STREAMLITS_OWN)) {
    const texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const node = texts.currentNode;
      const before = translated.get(node);
      const english = before?.ours === node.nodeValue ? before.english : node.nodeValue;
      const found = words.find(([pattern]) => pattern.test(english));
      const ours = found ? english.replace(...found) : english;
      translated.set(node, { english, ours });
      if (ours !== node.nodeValue) node.nodeValue = ours;
    }
  }
}

function start() {
  let words = [];
  addEventListener("click", ignoreSecondClick, true);
  addEventListener("click", followMenuLink, true);
  const changes = { childList: true, characterData: true, subtree: true };
  new MutationObserver(() => translate(words)).observe(document.body, changes);
  return (data) => {
    document.documentElement.lang = data.language;
    // Streamlit's own page_icon loads NumPy and Pillow, which would delay the first page.
    document.querySelector("link[rel~=icon]").href = data.icon;
    words = data.words.map(([pattern, ours]) => [new RegExp(`^${pattern}$`), ours]);
    translate(words);
  };
}

export default ({ data }) => (window.setUpPage ??= start())(JSON.parse(data.json));
