import { h, type FunctionalComponent } from "vue";
import type { Line, Span } from "../gateway/types";
import { offerLink } from "./links";

function draw(span: Span) {
  const { text, tone, link, ...styles } = span;
  const classes = [tone && `tone-${tone}`, styles];
  if (link) {
    const follow = (event: Event) => {
      event.preventDefault();
      event.stopPropagation();
      offerLink(link);
    };
    return h("a", { class: [classes, "inline-link"], href: link, rel: "noreferrer", onClick: follow }, text);
  }
  return tone || Object.keys(styles).length > 0 ? h("span", { class: classes }, text) : text;
}

/** One line of styled spans. It is a function, since a diff draws thousands. */
export const TextLine: FunctionalComponent<{ line: Line }> = ({ line }) => (line ?? []).map(draw);

export const plainText = (line: Line) => (line ?? []).map((span) => span.text).join("");
