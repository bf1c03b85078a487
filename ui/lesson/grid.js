// `data` is made by ui/html.py, which has escaped all the text in it.
export default function ({ data, parentElement, setTriggerValue }) {
  const place =
    parentElement.querySelector(":scope > .grid-place") ??
    parentElement.appendChild(document.createElement("div"));
  place.className = "grid-place";
  if (place.drawn !== data) place.innerHTML = place.drawn = data; // Redrawing would lose the focus.
  place.onclick = (event) => {
    const cell = event.target.closest("button")?.dataset.cell;
    if (cell) setTriggerValue("cell", cell);
  };
}
