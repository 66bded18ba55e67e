import { readFileSync } from "node:fs";
import { join } from "node:path";

export interface Parameter {
  name: string;
  in: string;
  schema: { $ref?: string; enum?: string[] };
}

export interface Content {
  content: Record<string, { schema: object } | undefined>;
}

export interface Operation {
  parameters?: Parameter[];
  requestBody?: Content;
  responses: Record<string, Content>;
}

export interface Description {
  info: { version: string };
  servers: { url: string }[];
  paths: Record<string, Partial<Record<string, Operation>>>;
  components: Record<string, Record<string, object>>;
}

const source = JSON.parse(
  readFileSync(join(VECTORS_FOLDER, "../../node/routes/openapi.json"), "utf8"),
) as Description;

/** Follows a reference to a shared component, if the part is one. */
export function resolve<Part extends object>(part: Part, { components } = source): Part {
  const [, , kind = "", name = ""] = (part as { $ref?: string }).$ref?.split("/") ?? [];
  return (components[kind]?.[name] ?? part) as Part;
}

/** The query parameters of a request under /v1/ that its route does not use, and that a node refuses. */
export function unusedParameters(method: string, url: string): string[] {
  const { pathname, searchParams } = new URL(url);
  if (!pathname.includes("/v1/") || searchParams.size === 0) return [];
  const used = Object.entries(source.paths)
    .filter(([route]) => new RegExp(`${route.replace(/\{\w+\}/g, "[^/]+")}$`).test(pathname))
    .flatMap(([, operations]) => operations[method.toLowerCase()]?.parameters ?? [])
    .map((parameter) => resolve(parameter))
    .flatMap((parameter) => (parameter.in === "query" ? [parameter.name] : []));
  return [...searchParams.keys()].filter((name) => !used.includes(name));
}
