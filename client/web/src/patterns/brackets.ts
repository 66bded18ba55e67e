// Parses arrays and objects as JSON, Python, numpy, MATLAB or C writes them. A JSON parser would lose the line of
// each value, and the digits of a long one.

import { errorAt, excerpt, isComment, type Line } from "@sdk/patterns/lines";
import { fieldMaker, isWord, type Field } from "./field";
import { withoutRemark } from "./records";
import type { Row } from "./table";

/** What one pair of brackets holds. Without an opener, it is the single value that follows a key. */
export interface Group extends Row {
  opener: string;
  key?: string;
  groups: Group[];
}

const TOKEN = /\/\/.*|\/\*.{0,200}?\*\/|"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'|[^\s[\](){},;:="]+|\S/g;

/** A table may have brackets in its title or its remarks, but its lines of values start outside them. */
export function isArray(content: Line[]): boolean {
  let [depth, began, last] = [0, false, ""];
  for (const line of content) {
    last = withoutRemark(line.text);
    if (depth === 0 && /^[\d,]/.test(last) && !last.endsWith(":")) return false;
    began ||= /^[[({]|=/.test(last);
    depth += last.replace(/[^[({]/g, "").length - last.replace(/[^\])}]/g, "").length;
  }
  return depth > 0 ? began : /[\])}][,; ]*$/.test(last.slice(-9));
}

class Parser {
  readonly outer: Group[] = [];
  /** The last value, which may yet turn out to be a key, or a name as in `Uint8Array(4) [`. */
  #held?: Field;
  #key?: string;
  #previous = "";
  group: Group;

  constructor(public line: Line) {
    this.group = this.#start("");
  }

  read(line: Line): void {
    const makeField = fieldMaker((this.line = line));
    for (const [token] of withoutRemark(line.text).matchAll(TOKEN)) {
      if (/^\/[/*]/.test(token)) continue;
      if (":=".includes(token)) [this.#key, this.#held] = [this.#held?.text ?? "", undefined];
      else if ("[({".includes(token)) this.#open(token);
      else this.keep();
      if ("])}".includes(token)) this.#close(token);
      else if (token === ";") this.#endRow();
      else if (token === "," && this.#previous === ",") this.group.fields.push(makeField(""));
      else if (!":=[({,".includes(token)) this.#held = makeField(token);
      this.#previous = token;
    }
  }

  /** Puts the held value in its group. One before the array is part of a title or a declaration. */
  keep(): void {
    const [field, { fields, groups, opener }] = [this.#held, this.group];
    if (!field) return;
    if (!opener && groups.length > 0 && field.text !== "-")
      throw errorAt(field.line ?? this.line, "other text follows the array");
    if (opener && this.#key !== undefined) groups.push(this.#start("", [field]));
    else if (opener) fields.push(field);
    this.#key = this.#held = undefined;
  }

  #start(opener: string, fields: Field[] = []): Group {
    return {
      line: fields[0]?.line ?? this.line,
      last: this.line.number,
      fields,
      groups: [],
      opener,
      key: this.#key,
    };
  }

  #open(opener: string): void {
    if (this.#previous !== ")" && !/^[a-z]/i.test(this.#previous)) this.keep();
    if (this.outer.push(this.group) > 64) throw errorAt(this.line, "brackets are nested more than 64 deep");
    this.group = this.#start(opener);
    this.#key = this.#held = undefined;
  }

  #endRow(): void {
    if (this.group.opener === "{") throw errorAt(this.line, "unexpected ';'");
    if (this.group.fields.length > 0) this.group.groups.push(this.#start(";", this.group.fields.splice(0)));
  }

  #close(closer: string): void {
    if (this.group.groups[0]?.opener === ";") this.#endRow();
    const [group, outer] = [this.group, this.outer.pop()];
    if (!outer || !"[](){}".includes(group.opener + closer))
      throw errorAt(this.line, `unexpected ${excerpt(closer)}`);
    [this.group, group.last] = [outer, this.line.number];
    // The likes of `dtype=uint8` follow numpy's array.
    if (closer === ")" && group.groups[0] && group.groups[0].key === undefined) {
      group.groups = group.groups.filter(({ key }) => key === undefined);
      group.fields = group.fields.filter((field) => !isWord(field));
    }
    const { fields, groups } = group;
    // Before the array, short brackets and those of words are part of a title or of `int board[3][3] =`.
    const isLabel = !outer.opener && outer.groups.length === 0 && (fields.length < 2 || fields.every(isWord));
    if (closer === ")" && fields.length === 1 && groups.length === 0)
      [this.#held, this.#key] = [fields[0], group.key];
    else if (groups.length > 0 || !isLabel) outer.groups.push(group);
  }
}

/** The array or object, or a group of the rows if they have no brackets around them all. */
export function parseBrackets(lines: [Line, ...Line[]]): Group {
  const parser = new Parser(lines[0]);
  for (const line of lines) if (line.text && !isComment(line.text)) parser.read(line);
  if (parser.outer.length > 0) throw errorAt(parser.line, "the array is cut short: a bracket is not closed");
  parser.keep();
  const [only, second] = parser.group.groups;
  if (second && (second.key !== undefined || second.groups.length > 0))
    throw errorAt(second.line, "a second array starts here; give only one");
  return only && !second ? { ...only, key: undefined } : parser.group;
}
