// What Page.Tap runs in the page. Time passes between finding a control and touching it, and the page may move,
// disable or replace the control meanwhile. So a touch counts only if it is still on its target when it arrives.
// Any other is swallowed before the page hears of it, and the finger can try again.
globalThis.finger ??= (() => {
  let watch = new AbortController();
  let stage = "";
  let settle = () => {};

  const nameOf = (element) => (element.ariaLabel ?? element.innerText).trim().replace(/\s+/g, " ");

  /** A control of exactly that name is preferred. */
  function findControl(name) {
    const scope = [...document.querySelectorAll(":modal")].at(-1) ?? document;
    const all = scope.querySelectorAll("a, button, label, summary, textarea, input[aria-label], [role=button]");
    const controls = [...all].filter((element) => element.checkVisibility());
    const control =
      controls.find((element) => nameOf(element) === name) ??
      controls.find((element) => nameOf(element).startsWith(name)) ??
      controls.find((element) => element.matches("[role=button], .tile-link") && nameOf(element).includes(name));
    return control && { element: control, box: control.getBoundingClientRect() };
  }

  /** The box is that of the text's first character. */
  function findOnTerminal(text) {
    const row = [...document.querySelectorAll(".xterm-rows > div")].find((row) => row.textContent.includes(text));
    if (!row) return undefined;
    let offset = row.textContent.indexOf(text);
    const nodes = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    while (nodes.nextNode().length <= offset) offset -= nodes.currentNode.length;
    const range = new Range();
    range.setStart(nodes.currentNode, offset);
    range.setEnd(nodes.currentNode, offset + 1);
    return { element: row.closest(".screen"), box: range.getBoundingClientRect() };
  }

  /** Returns the point to touch, or why there is none yet. */
  function locate(find) {
    if (document.readyState !== "complete") return "the page is loading";
    const target = find();
    if (!target) return "it is missing";
    if (target.element.disabled) return "it is disabled";
    const point = [target.box.x + target.box.width / 2, target.box.y + target.box.height / 2];
    if (target.element.contains(document.elementFromPoint(...point))) return point;
    target.element.scrollIntoView({ block: "center", inline: "center" });
    return "it is covered, or out of view";
  }

  function swallow(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function isOnTarget(event, target, [x, y]) {
    if (!target || target.element.disabled || !target.element.contains(event.target)) return false;
    const { left, right, top, bottom } = target.box;
    return left <= x && x <= right && top <= y && y <= bottom;
  }

  /** Is locate, and also watches the touch that follows. */
  function aim(find) {
    const point = locate(find);
    if (typeof point === "string") return point;
    watch.abort();
    watch = new AbortController();
    stage = "aimed";

    const expectedAfter = { pointerdown: "aimed", mousedown: "pointerdown", click: "mousedown" };
    function judge(event) {
      const counts = stage === expectedAfter[event.type] && isOnTarget(event, find(), point);
      stage = counts ? event.type : "missed";
      if (!counts) swallow(event);
      if (stage === "click") watch.abort();
      settle();
    }
    const options = { capture: true, signal: watch.signal };
    for (const type of Object.keys(expectedAfter)) addEventListener(type, judge, options);
    // On a busy machine, a tap can last long enough to be a long press.
    for (const type of ["selectstart", "contextmenu"]) {
      addEventListener(type, (event) => stage === "mousedown" || swallow(event), options);
    }
    return point;
  }

  /** Says whether the touch became a click. One that has not within a second is given up, and so is swallowed. */
  function landed() {
    return new Promise((answer) => {
      const timer = setTimeout(() => {
        stage = "missed";
        settle();
      }, 1000);
      settle = () => {
        if (stage !== "click" && stage !== "missed") return;
        clearTimeout(timer);
        answer(stage === "click");
      };
      settle();
    });
  }

  return { findControl, findOnTerminal, locate, aim, landed };
})();
