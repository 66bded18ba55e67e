// Lints the API's description with Redocly's library. Unlike Redocly's command, it sends nothing over the network.

import process from "node:process";
import { fileURLToPath, URL } from "node:url";
import { createConfig, formatProblems, lint } from "@redocly/openapi-core";

const config = await createConfig({
  // This includes the `spec` rules, and makes every warning an error.
  extends: ["recommended-strict"],
  rules: {
    "no-invalid-schema-examples": "error",
    "no-required-schema-properties-undefined": "error",
    // Each route describes its errors as its `default` response.
    "operation-4xx-response": "off",
  },
});
const ref = fileURLToPath(new URL("../../node/routes/openapi.json", import.meta.url));
const problems = await lint({ ref, config });
if (problems.length > 0) {
  formatProblems(problems, {});
  process.exitCode = 1;
}
