import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import ts from "typescript-eslint";

const NODE_GLOBALS = ["Buffer", "process", "global", "require", "setImmediate"];
/** Node.js 18 has none of these. */
const BROWSER_GLOBALS = ["crypto", "document", "location", "navigator", "window"];

export default defineConfig(
  globalIgnores(["**/generated/"]),
  js.configs.recommended,
  {
    files: ["**/*.ts", "**/*.tsx"],
    extends: [ts.configs.strictTypeChecked],
    // That project has the library, the app and their tests, so the types are worked out once.
    languageOptions: { parserOptions: { project: "../tests/tsconfig.json" } },
    plugins: { "react-hooks": hooks },
    rules: {
      eqeqeq: "error",
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/switch-exhaustiveness-check": "error",
      "@typescript-eslint/no-floating-promises": [
        "error",
        { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] },
      ],
      "no-restricted-syntax": [
        "error",
        {
          selector: "[name=/^(dangerouslySetInnerHTML|innerHTML|outerHTML|insertAdjacentHTML)$/]",
          message: "Text from users, files and the node stays text.",
        },
      ],
    },
  },
  {
    // That project also has Node.js's types, which a browser lacks.
    files: ["client/web/src/**"],
    rules: { "no-restricted-globals": ["error", ...NODE_GLOBALS] },
  },
  {
    files: ["client/sdk/src/**"],
    rules: {
      "no-restricted-globals": ["error", ...NODE_GLOBALS, ...BROWSER_GLOBALS],
      "no-restricted-imports": ["error", { patterns: ["**/web/**", "preact*", "@preact/*"] }],
    },
  },
);
