// A screen that is taller than the window is shown a slide at a time. `forward` and `backward` say
// what a key does, in order. A clicker sends PageDown and PageUp.
const MOVES = { ArrowRight: forward, PageDown: forward, ArrowLeft: backward, PageUp: backward };
const FOOTER = 44;
const OVERLAP = 56; // two lines, which stay in view when a box scrolls
const PATIENCE_MS = 15000; // for the page to be drawn again after a press
const ON_EVERY_SLIDE = ":has(h1, .st-key-clicker)";
const MAIN = '[data-testid="stMain"]';
const FOLDED = ':scope > [data-testid="stExpander"] > details:not([open])';
const ROOT = '[data-testid="stMainBlockContainer"] > [data-testid="stVerticalBlock"]';
const TAKES_ARROWS =
  "textarea, input:not([type=checkbox], [type=radio], [type=range], [role=combobox]), [role=combobox][aria-expanded=true]";

// Streamlit mounts this script anew whenever the page above it grows, so the state lives outside.
const show = (globalThis.projector ??= { place: "", slide: 0, slides: [], scrolled: new Map(), moves: [], pressedOn: "" });

const fresh = (selector, within = document) =>
  [...within.querySelectorAll(selector)].filter((each) => !each.closest('[data-stale="true"]'));

function forward() {
  return (
    scroll(1) ||
    (holdsRun(show.slide + 1) && turn(1)) ||
    press(".st-key-control-next", true) ||
    press(".st-key-pair-skip", true) ||
    (fresh(".st-key-reveal").some((each) => each.offsetHeight) && press(".st-key-reveal")) ||
    turn(1) ||
    press(".st-key-question-after", true) ||
    choose(1) ||
    press(":is(.st-key-next-screen, .st-key-next-page)")
  );
}

function backward() {
  return (
    scroll(-1) ||
    turn(-1) ||
    press(".st-key-control-back") ||
    press(".st-key-question-before") ||
    choose(-1) ||
    press(":is(.st-key-previous-screen, .st-key-previous-page)")
  );
}

function press(selector, fromTheTop = false) {
  return click(fresh(`${selector} button:enabled`)[0], fromTheTop);
}

// The next option of a row, such as a trap or a switch. Of two rows, the second turns first.
function choose(by) {
  const neighbours = fresh(`${MAIN} [role=radiogroup]`).map((row) => {
    if (row.closest("[class*=st-key-by-mouse]")) return undefined;
    const options = [...row.querySelectorAll("button")];
    const at = options.findIndex((option) => option.ariaChecked === "true");
    return at < 0 ? undefined : options[at + by];
  });
  return click(neighbours.findLast(Boolean), true);
}

function click(button, fromTheTop) {
  if (!button) return false;
  const drawing = (show.pressedOn = fresh("[data-drawing]")[0].dataset.drawing);
  setTimeout(() => show.pressedOn === drawing && ((show.pressedOn = ""), update()), PATIENCE_MS);
  if (fromTheTop) showSlide(0);
  button.click();
  return true;
}

function holdsRun(slide) {
  return show.slides[slide]?.some((piece) => piece.closest(".st-key-stage") || piece.querySelector(".st-key-stage"));
}

function turn(by) {
  if (!show.slides[show.slide + by]) return false;
  showSlide(show.slide + by);
  return true;
}

function showSlide(slide) {
  show.slide = slide;
  document.querySelector(MAIN).scrollTop = 0;
}

function overflowing() {
  return [...document.querySelectorAll(`${ROOT} *`)].filter(
    (each) => each.scrollHeight > each.clientHeight + 4 && /auto|scroll/.test(getComputedStyle(each).overflowY),
  );
}

// Shows more of the boxes that are in view, or else of a slide that could not be divided.
function scroll(by) {
  const main = document.querySelector(MAIN);
  const moves = (box, distance) => {
    const before = box.scrollTop;
    box.scrollTop += by * distance;
    return Math.abs(box.scrollTop - before) > 4;
  };
  const inView = overflowing().filter((box) => {
    const { top, bottom } = box.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });
  const moved = inView.filter((box) => moves(box, Math.max(box.clientHeight - OVERLAP, box.clientHeight / 2)));
  for (const box of moved) show.scrolled.set(box.textContent, box.scrollTop);
  return moved.length > 0 || moves(main, innerHeight / 3);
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

function layOut(root) {
  for (const each of root.querySelectorAll("[data-off-slide]")) delete each.dataset.offSlide;
  const blocks = [...root.children].filter((b) => b.offsetHeight && !b.matches(ON_EVERY_SLIDE));
  const top = blocks[0]?.getBoundingClientRect().top + root.closest(MAIN).scrollTop;
  const room = innerHeight - FOOTER - top;
  const [slides, passedOver] = [(show.slides = []), []];
  let start = 0;
  for (const piece of blocks.flatMap((block) => pieces(block, room))) {
    const box = piece.getBoundingClientRect();
    const isPastTheEnd = !slides.length || box.bottom - start > room;
    if (isPastTheEnd && slides.length && piece.querySelector(FOLDED)) {
      passedOver.push(piece); // No key opens it, so it gets no slide of its own.
      continue;
    }
    if (isPastTheEnd) [slides[slides.length], start] = [[], box.top];
    slides.at(-1).push(piece);
  }
  show.slide = Math.max(0, Math.min(show.slide, slides.length - 1));
  const shown = slides[show.slide] ?? [];
  for (const piece of [...slides.flat(), ...passedOver]) {
    let hidden = shown.includes(piece) ? null : piece;
    // An emptied box would still take up its gap.
    while (hidden && hidden.parentElement !== root && !shown.some((s) => hidden.parentElement.contains(s))) {
      hidden = hidden.parentElement;
    }
    if (hidden && !hidden.matches("thead")) hidden.dataset.offSlide = "";
  }
  for (const box of overflowing()) {
    // A card is drawn anew with each later card of its step, and must not be read twice.
    if (show.scrolled.has(box.textContent) && !box.scrollTop) box.scrollTop = show.scrolled.get(box.textContent);
    const hasMore = box.scrollTop >= 0 && box.scrollTop + box.clientHeight < box.scrollHeight - 4;
    box.toggleAttribute("data-more", hasMore && getComputedStyle(box).flexDirection !== "column-reverse");
  }
}

// Keys wait their turn until the page is drawn, so that quick presses skip nothing.
function update() {
  const [root, [mark], [counter]] = [document.querySelector(ROOT), fresh("[data-drawing]"), fresh(".slide")];
  if (!root) return;
  if (mark && mark.dataset.place !== show.place) {
    show.place = mark.dataset.place;
    show.scrolled.clear();
    document.body.classList.remove("unfolded");
    showSlide(0);
  }
  layOut(root);
  while (mark && mark.dataset.drawing !== show.pressedOn && show.moves.length) {
    show.moves.shift()();
    layOut(root);
  }
  const count = show.slides.length > 1 ? `${show.slide + 1} / ${show.slides.length}` : "";
  if (counter && counter.textContent !== count) counter.textContent = count;
}

function onKey(event) {
  const isArrow = event.key.startsWith("Arrow");
  if (event.altKey || event.metaKey || (isArrow && event.target.closest(TAKES_ARROWS))) return;
  if (document.querySelector('[data-testid="stDialog"]')) return; // It has its own buttons, and Escape.
  if (event.key in MOVES) {
    const popover = document.querySelector('[data-testid="stPopoverBody"]');
    popover?.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true }));
    if (!event.repeat) show.moves.push(MOVES[event.key]);
  } else if (isArrow) {
    const [slider] = fresh(`${MAIN} input[type=range]`);
    if (!event.isTrusted) return; // the one that is passed on below
    if (slider) slider.dispatchEvent(new KeyboardEvent("keydown", { key: event.key, bubbles: true }));
    else document.body.classList.toggle("unfolded", event.key === "ArrowDown");
  } else return;
  event.preventDefault();
  event.stopPropagation();
  update();
}

export default function ({ parentElement }) {
  const counter = parentElement.querySelector(".slide") ?? parentElement.appendChild(document.createElement("span"));
  counter.className = "slide";
  let waiting = 0;
  const soon = () => (cancelAnimationFrame(waiting), (waiting = requestAnimationFrame(update)));
  const observer = new MutationObserver(soon);
  const listeners = new AbortController();
  const options = { capture: true, signal: listeners.signal };
  observer.observe(document.body, { childList: true, subtree: true, characterData: true, attributeFilter: ["data-stale"] });
  addEventListener("keydown", onKey, options);
  addEventListener("resize", soon, options);
  addEventListener("toggle", soon, options);
  soon();
  return () => {
    observer.disconnect();
    listeners.abort();
    cancelAnimationFrame(waiting);
    for (const each of document.querySelectorAll("[data-off-slide]")) delete each.dataset.offSlide;
  };
}
