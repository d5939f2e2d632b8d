// Describes the element at a point, and outlines it for a screenshot without changing the document.
(x, y) => {
  const element = document.elementFromPoint(x, y)
  if (!element) return {}
  const outlined = {outline: "3px solid #f7931a", outlineOffset: "-3px"}
  element.animate([outlined, outlined], {id: "archy-outline", duration: 60000})

  const step = (e) => e.localName + (e.id ? "#" + e.id : [...e.classList].slice(0, 2).map((c) => "." + c).join(""))
  const path = []
  for (let e = element; e && path.length < 5; e = e.parentElement) path.unshift(step(e))

  // What was typed in a field is left out, since it may be a password.
  const attributes = [...element.attributes].filter((a) => a.name != "value")
  const tag = [element.localName, ...attributes.map((a) => `${a.name}="${a.value.slice(0, 100)}"`)].join(" ")
  return {
    path: path.join(" > ").slice(-1000),
    tag: `<${tag}>`.slice(0, 1000),
    text: (element.innerText ?? "").slice(0, 1000),
  }
}
