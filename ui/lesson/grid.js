// The markup is made by ui/widgets/html.py, which has escaped all the text in it.
export default function ({ data: { markup }, parentElement, setTriggerValue }) {
  const place =
    parentElement.querySelector(":scope > .grid-place") ??
    parentElement.appendChild(document.createElement("div"));
  place.className = "grid-place";
  // Redrawing would lose the focus.
  if (place.drawn !== markup) place.innerHTML = place.drawn = markup;
  place.onclick = (event) => {
    const cell = event.target.closest("button")?.dataset.cell;
    if (cell) setTriggerValue("cell", cell);
  };
}
