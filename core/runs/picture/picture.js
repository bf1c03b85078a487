// Lays SVG wires between the picture's boxes, wherever the style sheet has put them, and sends a
// label along them. The markup is made by core/base/markup.py, which has escaped all the text in it.
const SVG = "http://www.w3.org/2000/svg";
const TRIP_MILLISECONDS = 1300;
const CORNER = 12;

function measure(picture, part) {
  const box = picture.querySelector(`[data-part="${part}"]`);
  const [left, top] = [box.offsetLeft, box.offsetTop];
  const [right, bottom] = [left + box.offsetWidth, top + box.offsetHeight];
  return { left, top, right, bottom, x: (left + right) / 2, y: (top + bottom) / 2 };
}

// Straight where the boxes face each other. Otherwise up or down, and round one corner.
function wire(from, to) {
  const [down, right] = [Math.sign(to.y - from.y), Math.sign(to.x - from.x)];
  const [leavesY, entersY] = down > 0 ? [from.bottom, to.top] : [from.top, to.bottom];
  const [leavesX, entersX] = right > 0 ? [from.right, to.left] : [from.left, to.right];
  const lowest = from.bottom - from.top < to.bottom - to.top ? from : to;
  const narrowest = from.right - from.left < to.right - to.left ? from : to;
  const both = (test) => test(from) && test(to);
  if (both((box) => box.top < lowest.y && lowest.y < box.bottom)) {
    return { line: `M${leavesX} ${lowest.y} H${entersX}`, x: entersX, y: lowest.y, turn: 90 - 90 * right };
  }
  if (both((box) => box.left < narrowest.x && narrowest.x < box.right)) {
    return { line: `M${narrowest.x} ${leavesY} V${entersY}`, x: narrowest.x, y: entersY, turn: 90 * down };
  }
  const bend = `V${to.y - down * CORNER} q0 ${down * CORNER} ${right * CORNER} ${down * CORNER}`;
  return { line: `M${from.x} ${leavesY} ${bend} H${entersX}`, x: entersX, y: to.y, turn: 90 - 90 * right };
}

function layWires(picture, wires, trip) {
  const isTaken = ([from, to]) => trip.stops.some((stop, n) => stop === from && trip.stops[n + 1] === to);
  const drawn = [...wires.filter((ends) => !isTaken(ends)), ...wires.filter(isTaken)].map((ends) => {
    const { line, x, y, turn } = wire(...ends.map((part) => measure(picture, part)));
    const head = `<path class="tip" d="M-1 0 l-8 -4.5 v9z" transform="translate(${x} ${y}) rotate(${turn})"/>`;
    return `<g class="${isTaken(ends) ? `taken ${trip.kind}` : ""}"><path d="${line}"/>${head}</g>`;
  });
  const sheet = picture.querySelector("svg") ?? picture.appendChild(document.createElementNS(SVG, "svg"));
  sheet.ariaHidden = true;
  const markup = drawn.join("");
  if (sheet.markup !== markup) sheet.innerHTML = sheet.markup = markup; // or its animation would start again
}

function travel(picture, { kind, label, stops }) {
  if (stops.length < 2 || matchMedia("(prefers-reduced-motion)").matches) return;
  const boxes = stops.map((part) => measure(picture, part));
  const legs = boxes.slice(1).map((to, n) => `${wire(boxes[n], to).line.replace("M", "L")} L${to.x} ${to.y}`);
  const traveller = picture.appendChild(document.createElement("span"));
  Object.assign(traveller, { className: `traveller icon ${kind}`, textContent: label, ariaHidden: true });
  traveller.style.offsetPath = `path("M${boxes[0].x} ${boxes[0].y} ${legs.join(" ")}")`;
  const frames = { offsetDistance: ["0%", "100%"], opacity: [0, 1, 1, 1, 1, 1, 1, 1, 0] };
  traveller.animate(frames, { duration: TRIP_MILLISECONDS, easing: "ease-in-out" }).onfinish = () => traveller.remove();
}

// What the learner reads is the whole stage: the picture, and the cards below it.
function watchView(place, believed, report) {
  let onScreen = null;
  const compare = () => {
    const inView = onScreen && !document.hidden;
    if (onScreen !== null && inView !== believed) report((believed = inView) ? "in" : "out");
  };
  const observer = new IntersectionObserver((seen) => compare((onScreen = seen.at(-1).isIntersecting)), { rootMargin: "-20% 0px" });
  observer.observe(place.closest(".st-key-stage") ?? place);
  document.addEventListener("visibilitychange", compare);
  return () => (observer.disconnect(), document.removeEventListener("visibilitychange", compare));
}

export default function drawPicture({ data, parentElement, setTriggerValue }) {
  const place = parentElement.querySelector(":scope > .canvas") ?? parentElement.appendChild(document.createElement("div"));
  place.className = "canvas";
  place.stopWatching?.();
  if (place.markup !== data.markup) {
    const focused = place.querySelector(":focus")?.dataset.part;
    const foundBefore = [...place.querySelectorAll(".facts td")].map((mark) => mark.matches(".found"));
    place.innerHTML = place.markup = data.markup;
    place.querySelectorAll(".facts td").forEach((mark, n) => mark.classList.toggle("just-found", mark.matches(".found") && foundBefore[n] === false));
    place.querySelector(`[data-part="${focused}"]`)?.focus();
  }
  const picture = place.querySelector(".picture");
  const trip = JSON.parse(data.trip);
  if (place.trip !== data.trip) travel(picture, trip);
  place.trip = data.trip;
  place.onclick = (event) => {
    const part = event.target.closest("[data-part]")?.dataset.part;
    if (part) setTriggerValue("part", part);
  };

  const sizes = new ResizeObserver(() => layWires(picture, data.wires, trip));
  for (const each of [picture, ...picture.querySelectorAll("[data-part]")]) sizes.observe(each);
  const stopView = data.inView === null ? null : watchView(place, data.inView, (view) => setTriggerValue("view", view));
  return (place.stopWatching = () => (sizes.disconnect(), stopView?.()));
}
