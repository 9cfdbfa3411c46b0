/** An element. Strings among its children stay text, whatever they hold. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else made.setAttribute(name, value);
  }
  made.append(...children.filter(Boolean));
  return made;
}

/** A draw's stones, told apart by shape as well as by colour. */
export function stones(draw) {
  if (!draw || draw.sun === null) return "";
  const kinds = [...Array(draw.sun).fill("sun"), ...Array(draw.earth).fill("earth")];
  const label = `Sunstones: ${draw.sun}, Earthstones: ${draw.earth}`;
  const drawn = kinds.map((kind) => element("span", { class: `stone ${kind}` }));
  return element("span", { role: "img", "aria-label": label }, ...drawn);
}
