// Runs in each page that the design check opens: it measures the page, and works its controls.
/** @typedef {[red: number, green: number, blue: number, alpha: number]} Colour */
/** @typedef {{ kind: string, message: string }} Fault */

Object.assign(window, {
  archyProbe: (() => {
    const controls = "a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=tab], [role=switch], [role=checkbox], [role=menuitem]";

    /** @param {Element} element */
    function shown(element) {
      const { width, height } = element.getBoundingClientRect();
      return width > 1 && height > 1 && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    }

    /**
     * What can be seen. An open dialog hides the rest.
     * @param {string} selector
     */
    const visible = (selector) => /** @type {HTMLElement[]} */ ([...(document.querySelector(":modal") ?? document).querySelectorAll(selector)]).filter(shown);

    /** @param {Element} element */
    const words = (element) => (element.ariaLabel ?? element.textContent ?? "").replace(/\s+/g, " ").trim();

    /** @param {Element} element */
    const describe = (element) => `<${[element.localName, ...element.classList].join(".")}>${words(element) && ` “${words(element).slice(0, 30)}”`}`;

    /** @type {Map<string, Colour>} */
    const parsed = new Map();

    /**
     * Has the browser turn any notation into sRGB.
     * @param {string} text
     */
    function parse(text) {
      if (!parsed.has(text)) {
        const sample = document.head.appendChild(document.createElement("meta"));
        sample.style.color = `color(from ${text} srgb r g b / alpha)`;
        const [red, green, blue, alpha = 1] = (getComputedStyle(sample).color.match(/-?[\d.]+(e-?\d+)?/g) ?? []).map(Number);
        sample.remove();
        parsed.set(text, [red * 255, green * 255, blue * 255, alpha]);
      }
      return /** @type {Colour} */ (parsed.get(text));
    }

    /** @type {(top: Colour, under: Colour, opacity?: number) => Colour} */
    const over = (top, under, opacity = 1) => /** @type {Colour} */ (under.map((channel, i) => (i < 3 ? channel + (top[i] - channel) * top[3] * opacity : 1)));

    /** @param {Colour} colour */
    function luminance(colour) {
      const [red, green, blue] = colour.map((channel) => (channel <= 10.31 ? channel / 3294.6 : ((channel / 255 + 0.055) / 1.055) ** 2.4));
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    }

    /** @param {Element} element */
    const hasText = (element) => element.matches("input:not([type=checkbox], [type=radio], [type=range]), textarea, select") || [...element.childNodes].some((node) => node instanceof Text && node.data.trim());

    /** @type {(element: Element, canvas: Colour) => Fault[]} */
    function contrast(element, canvas) {
      if (!hasText(element) || element.closest(":disabled, [aria-disabled=true], svg")) return [];
      const layers = [];
      for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) layers.unshift(getComputedStyle(at));
      let [ground, opacity] = [canvas, 1];
      for (const layer of layers) ground = over(parse(layer.backgroundColor), ground, (opacity *= Number(layer.opacity)));
      const { color, fontSize, fontWeight } = getComputedStyle(element);
      const [dark, light] = [luminance(ground), luminance(over(parse(color), ground, opacity))].sort((a, b) => a - b);
      const ratio = (light + 0.05) / (dark + 0.05);
      const least = parseFloat(fontSize) >= (Number(fontWeight) >= 700 ? 18.66 : 24) ? 3 : 4.5;
      return ratio < least ? [{ kind: "contrast", message: `${describe(element)} has a contrast of ${ratio.toFixed(2)}, below ${least}` }] : [];
    }

    /** @type {(element: Element, palette: Colour[]) => Fault[]} */
    function strayColours(element, palette) {
      const paints = [null, "::before", "::after"].flatMap((pseudo) => {
        const style = getComputedStyle(element, pseudo);
        if (pseudo && style.content === "none") return [];
        const borders = ["top", "right", "bottom", "left"].filter((side) => parseFloat(style.getPropertyValue(`border-${side}-width`)) > 0);
        return [
          style.backgroundColor, style.backgroundImage.replace(/url\(".*?"\)/g, ""), style.boxShadow, pseudo || hasText(element) ? style.color : "",
          ...borders.map((side) => style.getPropertyValue(`border-${side}-color`)), ...(element instanceof SVGElement ? [style.fill, style.stroke] : []),
        ];
      });
      return (paints.join().match(/(rgba?|color|(ok)?l(ab|ch))\([^()]*\)/g) ?? []).map(parse)
        .filter((colour) => colour[3] > 0 && !palette.some((token) => [0, 1, 2].every((i) => Math.abs(token[i] - colour[i]) < 1.5)))
        .map((colour) => colour.slice(0, 3).map((channel) => Math.round(channel).toString(16).padStart(2, "0")).join(""))
        .map((hex) => ({ kind: "colour", message: `<${[element.localName, ...element.classList].join(".")}> uses #${hex}, which is not a token` }));
    }

    /** @type {(element: HTMLElement, least: number) => Fault[]} */
    function smallTarget(element, least) {
      const inSentence = getComputedStyle(element).display === "inline" && element.parentElement && hasText(element.parentElement);
      const label = element.matches("[type=checkbox], [type=radio]") && /** @type {HTMLInputElement} */ (element).labels?.[0];
      const { width, height } = (label || element).getBoundingClientRect();
      return inSentence || Math.min(width, height) >= least - 0.5 ? [] : [{ kind: "target", message: `${describe(element)} is under ${least} px to touch` }];
    }

    /** @returns {Fault[]} */
    function overflow() {
      const { scrollWidth, clientWidth } = document.documentElement;
      /** @type {(element: Element | null) => boolean} */
      const scrolls = (element) => !!element && element !== document.body && (/auto|scroll/.test(getComputedStyle(element).overflowX) || getComputedStyle(element).textOverflow === "ellipsis" || scrolls(element.parentElement));
      const wide = visible("body *").filter((element) => element.getBoundingClientRect().right > clientWidth + 1 && !scrolls(element.parentElement));
      const culprit = wide[0] ?? (scrollWidth > clientWidth ? (visible("body *").findLast((element) => element.scrollWidth > element.clientWidth + 1) ?? document.body) : undefined);
      return culprit ? [{ kind: "overflow", message: `${describe(culprit)} reaches past the edge of the page` }] : [];
    }

    /**
     * Finds the control that has these words, or else begins with them.
     * @param {HTMLElement[]} among
     * @param {string} wanted
     */
    const named = (among, wanted) => among.find((element) => words(element) === wanted) ?? among.find((element) => words(element).startsWith(wanted));

    return {
      /** @type {(colours: string[], canvas: string, target: number) => Fault[]} */
      faults(colours, canvas, target) {
        const palette = colours.map(parse);
        const all = [document.documentElement, document.body, ...visible("body *")];
        return [
          ...overflow(), ...visible(controls).flatMap((element) => smallTarget(element, target)),
          ...all.flatMap((element) => [...contrast(element, parse(canvas)), ...strayColours(element, palette)]),
        ];
      },

      /** The states that are shown in words. */
      states: () => visible("[data-state]").filter(words).map((element) => element.dataset.state),

      /** Resolves once the page has been still for a moment, with its fonts. */
      async settle() {
        await new Promise((resolve) => {
          let quiet = setTimeout(resolve, 120);
          setTimeout(resolve, 2000);
          new MutationObserver(() => {
            clearTimeout(quiet);
            quiet = setTimeout(resolve, 120);
          }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
        });
        await document.fonts.ready;
        return true;
      },

      /** @type {(label: string, text: string) => boolean} */
      fill(label, text) {
        const found = named(visible("label, [aria-label]"), label);
        const input = /** @type {HTMLInputElement | null | undefined} */ (found instanceof HTMLLabelElement ? found.control : found);
        if (!input) return false;
        Reflect.set(Object.getPrototypeOf(input), "value", text, input);
        return ["input", "change"].map((type) => input.dispatchEvent(new Event(type, { bubbles: true }))).length > 0;
      },

      /** @type {(label: string, within: string) => boolean} */
      tap(label, within) {
        const control = named(visible(`${within} :is(${controls}, label):not(:disabled)`), label);
        control?.click();
        return !!control;
      },

      /** Shows this page again inside a frame, as the dashboard does, and says what it then paints that it should not. */
      embed: (/** @type {string} */ canvas) =>
        new Promise((resolve) => {
          const frame = Object.assign(document.createElement("iframe"), { src: location.pathname });
          frame.style.cssText = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0";
          frame.onload = () => setTimeout(() => {
            const inner = frame.contentDocument;
            if (!inner) return resolve("refuses to be shown in a frame");
            const paints = [inner.documentElement, inner.body].map((element) => getComputedStyle(element));
            resolve(paints.some((style) => parse(style.backgroundColor)[3] > 0 || style.backgroundImage !== "none") ? "paints its own canvas in a frame" : "");
          }, 300);
          document.documentElement.className = "archy-embedded";
          document.documentElement.style.background = canvas;
          document.body.replaceChildren(frame);
        }),
    };
  })(),
});
