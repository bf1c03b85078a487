// A screen that is taller than the window is shown a part at a time. The keys go through a run's
// steps, then through those parts, and then to the next screen. A clicker sends PageDown and PageUp.
const NEXT = ["ArrowRight", "PageDown"];
const BACK = ["ArrowLeft", "PageUp"];
const FOOTER = 44;
const ON_EVERY_SLIDE = ":has(h1, .st-key-clicker), .st-key-next-screen, .st-key-next-page";
const ROOT = '[data-testid="stMainBlockContainer"] > [data-testid="stVerticalBlock"]';

function press(key) {
  const buttons = document.querySelectorAll(`.st-key-${key} button:enabled`);
  const button = [...buttons].find((each) => !each.closest('[data-stale="true"]'));
  button?.click();
  return Boolean(button);
}

// Columns are stretched to one height, so their own boxes say nothing.
function contentBottom(column) {
  return Math.max(0, ...[...column.querySelectorAll("p, pre, tr, button")].map((e) => e.getBoundingClientRect().bottom));
}

// The smallest pieces that can stand on different slides: what is stacked, and rows of a table.
function pieces(element, room) {
  const children = [...element.children].filter((child) => child.offsetHeight);
  const stacked = children.every(
    (child, n) => !n || child.getBoundingClientRect().top >= children[n - 1].getBoundingClientRect().bottom - 20,
  );
  const divisible = children.length && !element.matches("p, pre, tr, h1, h2, li, [data-testid=stCode]");
  if (element.offsetHeight <= room * 0.5 || !divisible) return [element];
  if (!stacked) {
    // Of columns that are too tall, the tallest is divided, and the others stay beside it.
    const tallest = children.reduce((a, b) => (contentBottom(b) > contentBottom(a) ? b : a));
    return element.offsetHeight > room * 0.85 ? pieces(tallest, room) : [element];
  }
  return children.flatMap((child) => pieces(child, room));
}

export default function ({ parentElement }) {
  const counter = parentElement.querySelector(".slide") ?? parentElement.appendChild(document.createElement("span"));
  counter.className = "slide";
  let slide = 0, slides = 1, place = "", waiting = 0;

  function layOut() {
    const root = document.querySelector(ROOT);
    if (!root) return;
    const here = location.pathname + (new URLSearchParams(location.search).get("screen") ?? "");
    if (here !== place) [place, slide] = [here, 0];
    for (const each of root.querySelectorAll("[data-off-slide]")) delete each.dataset.offSlide;
    const blocks = [...root.children].filter((b) => b.offsetHeight && !b.matches(ON_EVERY_SLIDE));
    const top = blocks[0]?.getBoundingClientRect().top + root.closest('[data-testid="stMain"]').scrollTop;
    const room = innerHeight - FOOTER - top;
    const groups = [];
    let start = 0;
    for (const piece of blocks.flatMap((block) => pieces(block, room))) {
      const box = piece.getBoundingClientRect();
      if (!groups.length || box.bottom - start > room) [groups[groups.length], start] = [[], box.top];
      groups.at(-1).push(piece);
    }
    slides = groups.length || 1;
    slide = Math.min(slide, slides - 1);
    const shown = groups[slide] ?? [];
    for (const piece of groups.flat()) {
      let hidden = shown.includes(piece) ? null : piece;
      // An emptied box would still take up its gap.
      while (hidden && hidden.parentElement !== root && !shown.some((s) => hidden.parentElement.contains(s))) {
        hidden = hidden.parentElement;
      }
      if (hidden && !hidden.matches("thead")) hidden.dataset.offSlide = "";
    }
    const count = slides > 1 ? `${slide + 1} / ${slides}` : "";
    if (counter.textContent !== count) counter.textContent = count;
  }

  function turn(by) {
    if (slide + by < 0 || slide + by >= slides) return false;
    slide += by;
    layOut();
    return true;
  }

  function onKey(event) {
    const typing = event.target.closest("textarea, input:not([type=checkbox], [type=radio]), [role=slider], [role=dialog]");
    if (event.altKey || event.metaKey || (typing && event.key.startsWith("Arrow"))) return;
    if (NEXT.includes(event.key)) {
      (!slide && press("control-next")) || press("reveal") || turn(1) || press("next-screen") || press("next-page");
    } else if (BACK.includes(event.key)) {
      turn(-1) || press("control-back") || press("screen-before") || history.back();
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const soon = () => (cancelAnimationFrame(waiting), (waiting = requestAnimationFrame(layOut)));
  const observer = new MutationObserver(soon);
  observer.observe(document.body, { childList: true, subtree: true, characterData: true });
  addEventListener("keydown", onKey, true);
  addEventListener("resize", soon);
  addEventListener("toggle", soon, true);
  soon();
  return () => {
    observer.disconnect();
    removeEventListener("keydown", onKey, true);
    removeEventListener("resize", soon);
    removeEventListener("toggle", soon, true);
    for (const each of document.querySelectorAll("[data-off-slide]")) delete each.dataset.offSlide;
  };
}
