export const count = (number: number, noun: string) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Joins the parts that are not empty, with a dot between them. */
export const dotted = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(" · ");

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export const nonEmptyLines = (text: string) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
