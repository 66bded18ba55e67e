import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, URL } from "node:url";

const packages = fileURLToPath(new URL("../node_modules", import.meta.url));

/** The licences of these packages, which must go with a bundle that holds their code. */
export function licencesOf(names) {
  const notices = names.map((name) => {
    const file = readdirSync(join(packages, name)).find((each) => /^licen[cs]e/i.test(each));
    return `${name}\n\n${readFileSync(join(packages, name, file), "utf8")}`;
  });
  return notices.join("\n\n");
}
