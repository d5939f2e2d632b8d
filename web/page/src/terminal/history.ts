import { addressPattern } from "../text/links";

const chunkLines = 100;

/** Some whole lines of the history. The browser lays out again only the chunks that change. */
export interface Chunk {
  start: number;
  text: string;
}

export interface Piece {
  text: string;
  /** Where it begins in the whole history, if it is a match. */
  match?: number;
  link?: boolean;
}

export function chunksOf(history: string): Chunk[] {
  const lines = history.split("\n");
  const chunks: Chunk[] = [];
  let start = 0;
  for (let first = 0; first < lines.length; first += chunkLines) {
    const text = `${lines.slice(first, first + chunkLines).join("\n")}\n`;
    chunks.push({ start, text });
    start += text.length;
  }
  return chunks;
}

/** Matches some text as it is, in any case. */
export const patternOf = (query: string) => new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");

/** Splits a chunk at a query's matches, or with no query at its web addresses. */
export function piecesOf({ start, text }: Chunk, query: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: found, index } of text.matchAll(query ? patternOf(query) : addressPattern)) {
    pieces.push({ text: text.slice(from, index) });
    pieces.push(query ? { text: found, match: start + index } : { text: found, link: true });
    from = index + found.length;
  }
  return [...pieces, { text: text.slice(from) }];
}

/** Finds a place again in a later history, whose oldest lines may have been dropped. It is 0 if the place has gone. */
export function samePlace(before: string, offset: number, after: string): number {
  const context = before.slice(Math.max(offset - 400, 0), offset);
  const found = after.lastIndexOf(context, offset - context.length);
  return found < 0 ? 0 : found + context.length;
}
