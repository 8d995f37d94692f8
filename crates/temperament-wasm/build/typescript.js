// The TypeScript forms of Rust's types, as requests and serde write them in JSON.

import { fieldsOf, splitList, variantsOf } from "./rust.js";

/** @import { Field, Item } from "./rust.js" */

/** The types that js/values.ts declares, because their JSON is not what serde would derive. */
export const HAND_WRITTEN = [
  "AgentId",
  "Cell",
  "EntityId",
  "GroupId",
  "Outcome",
  "Position",
  "RunningAction",
  "Shape",
  "Stimulus",
  "Ticket",
  "Value",
];

/** @type {[RegExp, string][]} */
const SIMPLE = [
  [/^([uif](8|16|32|64|size)|Duration|Nanoseconds)$/, "number"],
  [/^(String|&str|(Action|Character|Event|Field|Key|Map|Tactic)Id)$/, "string"],
  [/^bool$/, "boolean"],
  [/^\(\)$/, "void"],
  [/^LoadReport$/, "string[]"],
  [/^SavedAgent$/, "Uint8Array"],
];

/** Rust's names that would hide one of JavaScript's. @type {Record<string, string>} */
const RENAMED = { Promise: "PromiseReport" };

/** @param {string} name */
export const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** @param {string} name */
const snakeCase = (name) => name.replace(/\B[A-Z]/g, "_$&").toLowerCase();

/** Brackets a type that `[]` would otherwise bind only the end of. @param {string} type */
const grouped = (type) => (/^(\w+|\[.*\])$/.test(type) ? type : `(${type})`);

/** A comment without its Rust examples and links, and then `tags`. @param {string[]} docs @param {string[]} tags */
export function comment(docs, tags = []) {
  const prose = docs
    .join("\n")
    .replace(/```[^]*?```/g, "")
    .replace(/\[`Value::Nothing`\]|\[`KeyId::NO_STATE`\]|`None`/g, "`null`")
    .replace(/\[`FieldId::POSITION`\]/g, '`"position"`')
    .replace(/\[`(\w+)`\]\((Self|crate::Crowd)::\w+\)/g, (_, call) => `\`${camelCase(call)}\``)
    .replace(/\[`(\w+)`\]\(crate::Command::\w+\)/g, (_, kind) => `\`${snakeCase(kind)}\``)
    .replace(/\[([^\]]+)\]\([\w:]+\)/g, "$1")
    .trim();
  const lines = [...(prose ? prose.split("\n") : []), ...tags];
  return lines.length > 0 ? `/**\n${lines.map((line) => ` * ${line}\n`).join("")} */\n` : "";
}

/** Translates types, and gathers the declarations of the structs and enums that they name. */
export class Translator {
  /** By name. @type {Map<string, string>} */
  declarations = new Map();
  #items;

  /** @param {Item[]} items */
  constructor(items) {
    this.#items = items;
  }

  /** @param {string} rust @param {"" | "readonly "} access For arrays. @returns {string} */
  type(rust, access = "") {
    const inner = (/** @type {string} */ text) => this.type(text, access);
    const simple = SIMPLE.find(([pattern]) => pattern.test(rust));
    if (simple) return simple[1];

    const [, wrapper, list] = rust.match(/^(.*?)<(?:Item = )?(.*)>$/) ?? [];
    if (wrapper === "Result" || wrapper === "Box") return inner(splitList(list)[0]);
    if (wrapper === "Option") return `${inner(list)} | null`;
    if (wrapper === "Vec" || wrapper === "impl Iterator") return `${access}${grouped(inner(list))}[]`;
    if (rust.startsWith("(")) return `${access}[${splitList(rust.slice(1, -1)).map(inner).join(", ")}]`;

    const [, element, length] = rust.match(/^\[(.*); (\d+)\]$/) ?? [];
    if (element) return `${access}[${Array(Number(length)).fill(inner(element)).join(", ")}]`;
    return HAND_WRITTEN.includes(rust) ? rust : this.#declare(rust);
  }

  /** @param {string} rust */
  #declare(rust) {
    const name = RENAMED[rust] ?? rust;
    if (this.declarations.has(name)) return name;
    const [item, twin] = this.#items.filter((item) => item.name === rust);
    if (!item || twin)
      throw new Error(`\`${rust}\` is not one public struct or enum. Give it a form in build/typescript.js.`);
    // Reserved first, for a type that holds itself.
    this.declarations.set(name, "");
    const declaration =
      item.kind === "struct"
        ? `interface ${name} {\n${this.#fields(fieldsOf(item.body), rust)}}`
        : `type ${name} = ${this.#variants(item)};`;
    this.declarations.set(name, `${comment(item.docs)}export ${declaration}\n`);
    return name;
  }

  /** @param {Item} item */
  #variants({ name, attributes, body }) {
    const tag = attributes.match(/tag = "(\w+)"/)?.[1];
    const variants = variantsOf(body).map((variant) => {
      const text = JSON.stringify(attributes.includes("snake_case") ? snakeCase(variant.name) : variant.name);
      if (!tag && variant.fields.length > 0) throw new Error(`\`${name}\` has fields, so it needs a serde tag.`);
      return tag ? `{ ${tag}: ${text};\n${this.#fields(variant.fields, name)}}` : text;
    });
    return variants.join(" | ");
  }

  /** @param {Field[]} fields @param {string} owner */
  #fields(fields, owner) {
    const written = fields.filter((field) => !field.attributes.includes("(skip)"));
    const lines = written.map((field) => {
      const optional = /default|skip_serializing_if/.test(field.attributes) ? "?" : "";
      return `${comment(field.docs)}${field.name}${optional}: ${this.#fieldType(field, owner)};\n`;
    });
    return lines.join("");
  }

  /** @param {Field} field @param {string} owner */
  #fieldType({ name, type, attributes }, owner) {
    if (attributes.includes("plain::named")) return `Record<string, ${this.type(type.replace(/.*, (\w+).*/, "$1"))}>`;
    const needsPlain = /\b(Value|Position|AgentId)\b/.test(type);
    if (/rename|flatten/.test(attributes) || (needsPlain && !attributes.includes("plain::"))) {
      throw new Error(`The JSON of \`${owner}::${name}\` has no form in build/typescript.js.`);
    }
    // A budget without a limit is the largest `u64`.
    if (type === "u64" && owner === "Settings") return "number | bigint";
    return this.type(type);
  }
}
