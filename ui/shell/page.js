// What every page needs of the browser, and Streamlit has no setting for.
const PHONE = "(max-width: 768px)";
// Streamlit's own words are in these. No text of a visitor's or a model's is.
const STREAMLITS_OWN = [
  "FileUploaderDropzone", "InputInstructions", "MainMenuPopover", "ElementToolbar", "TooltipContent",
  "TooltipErrorContent", "SelectboxVirtualDropdownEmpty",
].map((name) => `[data-testid="st${name}"]`).concat('[role="dialog"] :is(h2, [slot="title"])').join();

// The page is redrawn between the clicks of a double click, so the second would land on whatever
// has moved under the pointer, such as the next file's Delete. A player's buttons are exempt.
function ignoreSecondClick(event) {
  const button = event.target.closest('[data-testid="stButton"]');
  if (event.detail > 1 && button && !button.closest('[class*="st-key-control-"]')) event.stopPropagation();
}

function closeSidebarOnAPhone({ target }) {
  if (!target.closest(".st-key-menu a") || !matchMedia(PHONE).matches) return;
  setTimeout(() => document.querySelector('[data-testid="stSidebarCollapseButton"] button')?.click());
}

// Each of `words` is a pattern in another language, and what this page's language has for it.
function translate(words) {
  for (const part of document.querySelectorAll(STREAMLITS_OWN)) {
    const texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const node = texts.currentNode;
      const found = words.find(([pattern]) => pattern.test(node.nodeValue));
      if (found) node.nodeValue = node.nodeValue.replace(...found);
    }
  }
}

function start() {
  let words = [];
  addEventListener("click", ignoreSecondClick, true);
  addEventListener("click", closeSidebarOnAPhone, true);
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
