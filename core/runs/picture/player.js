
// Plays the moments that player.py has drawn. It comes after picture.js, in the same script.
const DWELL_MILLISECONDS = { action: 2400, observation: 4000 };
const USUAL_MILLISECONDS = 3000;

// The lines that a part holds, as `held_by` in inside.py picks them on a page.
function heldBy(part, shown, step, tools) {
  const ofKind = (...kinds) => shown.filter((line) => kinds.includes(line.dataset.kind));
  const returned = ofKind("observation", "correction").map((line) => line.dataset.step);
  const lines = {
    parser: shown.filter((line) => line.matches(".by-parser") && line.dataset.step === step),
    answer: ofKind("answer"),
    tools: ofKind("observation").filter((line) => tools.includes(line.dataset.tool)),
    scratchpad: shown.filter((line) => returned.includes(line.dataset.step) && !ofKind("notice", "invented").includes(line)),
  };
  return lines[part] ?? [];
}

function start(player) {
  const all = (selector) => [...player.querySelectorAll(selector)];
  const [moments, lines, dialog] = [all(".moment"), all(".lines > .line"), player.querySelector("dialog")];
  const button = Object.fromEntries(all("button[name]").map((each) => [each.name, each]));
  const last = moments.length - 1;
  let [shown, timer] = [0, null];

  function show(wanted, playing = false) {
    shown = Math.min(Math.max(wanted, 0), last);
    const { content, dataset } = moments[shown];
    const data = { markup: content.firstChild.outerHTML, wires: JSON.parse(dataset.wires), trip: dataset.trip, inView: null };
    drawPicture({ data, parentElement: player.querySelector(".stage"), setTriggerValue: (_, part) => open(part) });
    player.querySelector(".narration").replaceChildren(content.lastChild.cloneNode(true));
    lines.forEach((line, n) => (line.hidden = n >= shown || line.dataset.step !== dataset.step));
    all(".ending").forEach((ending) => (ending.hidden = shown < last));

    clearTimeout(timer);
    playing &&= shown < last;
    const dwell = shown ? (DWELL_MILLISECONDS[lines[shown - 1].dataset.kind] ?? USUAL_MILLISECONDS) : 1000;
    if (playing) timer = setTimeout(() => show(shown + 1, true), dwell);
    const [offered, hadFocus] = [playing ? "pause" : shown === last ? "replay" : "play", player.querySelector(".controls :focus")];
    for (const name of ["play", "pause", "replay"]) button[name].hidden = name !== offered;
    [button.back.disabled, button.next.disabled] = [shown === 0, shown === last];
    if (hadFocus?.hidden || hadFocus?.disabled) button[offered].focus();
  }

  function open(box) {
    show(shown);
    const [part, step] = [box.startsWith("tool") ? "tools" : box, moments[shown].dataset.step];
    const fits = ({ dataset }) => (dataset.step ?? step) === step && (box === part || (dataset.box ?? box) === box);
    const insides = all(`[data-inside="${part}"]`).filter(fits);
    const held = heldBy(part, lines.slice(0, shown), step, insides.map((each) => each.dataset.tool));
    const pieces = [...insides.map((each) => each.content), ...held.map((line) => line.firstChild)];
    dialog.firstChild.replaceChildren(...pieces.map((piece) => piece.cloneNode(true)));
    dialog.showModal();
  }

  button.back.onclick = () => show(shown - 1);
  button.next.onclick = () => show(shown + 1);
  button.pause.onclick = () => show(shown);
  button.play.onclick = () => show(shown + 1, true);
  button.replay.onclick = () => show(0, true);
  button.close.onclick = () => dialog.close();
  if (!player.dataset.plays || matchMedia("(prefers-reduced-motion)").matches) return show(last);
  show(0);
  // In a long page it waits until the reader gets to it.
  const observer = new IntersectionObserver((seen) => {
    if (!seen.at(-1).isIntersecting) return;
    observer.disconnect();
    if (shown === 0) show(0, true);
  });
  observer.observe(player);
}

document.querySelectorAll(".player").forEach(start);
