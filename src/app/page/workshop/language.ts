// Colours for rule text. Meaning is left to the server.

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import { KEYWORDS } from "../shared/service";

const DECLARING = /^\s*(override\s+)?(check|rule|table|condition|(party\s+)?stat|option|scale|choice|unit)\s+$/i;
const WORD = /^[\p{L}_][\p{L}\p{M}\p{N}_]*/u;
const DICE = /^\d*d(\d+|%)((kh|kl|dh|dl|k)\d*|!(?!=))*(?![\p{L}\p{N}_])/iu;

/** A cell is prose, but for its numbers and what is in braces. */
function cell(stream: StringStream): string | null {
  if (stream.match(/^\|(\s*:?-{2,}:?\s*(?=\|))?/)) return "punctuation";
  if (stream.match(/^\s*#[^|]*$/)) return "comment";
  if (stream.match(/^\s*([-<>=]*\s*\d[-–+\d\s,.]*|otherwise\s*|any\s*)(?=\|)/i)) return "number";
  if (stream.match(/^\{[^{}|]*\}/)) return "atom";
  if (!stream.match(/^(\\.|[^|{\\])+/)) stream.next();
  return null;
}

function token(stream: StringStream): string | null {
  if (stream.string.trimStart().startsWith("|")) return cell(stream);
  if (stream.eatSpace()) return null;
  if (stream.match(/^#.*/)) return "comment";
  if (stream.match(/^("(\\.|[^"\\])*"?|[“„][^“”]*[“”]?)/)) return "string";
  if (stream.match(DICE) || stream.match(/^\d+/)) return "number";
  if (!stream.match(WORD)) return stream.next() ? "punctuation" : null;
  const word = stream.current().toLowerCase();
  if (DECLARING.test(stream.string.slice(0, stream.start))) return "heading";
  if (KEYWORDS.includes(word)) return "keyword";
  return /^(yes|no|none|any|number|flag|text|time|dice)$/.test(word) ? "atom" : null;
}

export const language = [
  StreamLanguage.define({ token, languageData: { commentTokens: { line: "#" } } }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.comment, tags.punctuation], color: "var(--faint)" },
      { tag: tags.keyword, color: "var(--cool)" },
      { tag: tags.string, color: "var(--good)" },
      { tag: [tags.number, tags.atom], color: "var(--accent)" },
      { tag: tags.heading, fontWeight: "bold" },
    ]),
  ),
];
