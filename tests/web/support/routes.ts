import { readFileSync } from "node:fs";
import { join } from "node:path";

interface Parameter {
  $ref?: string;
  name?: string;
  in?: string;
}

const { paths, components } = JSON.parse(
  readFileSync(join(VECTORS_FOLDER, "../../node/routes/openapi.json"), "utf8"),
) as {
  paths: Record<string, Record<string, { parameters?: Parameter[] } | undefined>>;
  components: { parameters: Record<string, Parameter> };
};

/** The query parameters of a request under /v1/ that its route does not use, and that a node refuses. */
export function unusedParameters(method: string, url: string): string[] {
  const { pathname, searchParams } = new URL(url);
  if (!pathname.includes("/v1/")) return [];
  const used = Object.entries(paths)
    .filter(([route]) => new RegExp(`${route.replace(/\{\w+\}/g, "[^/]+")}$`).test(pathname))
    .flatMap(([, operations]) => operations[method.toLowerCase()]?.parameters ?? [])
    .map((parameter) => components.parameters[parameter.$ref?.split("/").at(-1) ?? ""] ?? parameter)
    .flatMap((parameter) => (parameter.in === "query" ? [parameter.name] : []));
  return [...searchParams.keys()].filter((name) => !used.includes(name));
}
