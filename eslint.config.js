import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/dist", "**/generated"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "max-len": ["error", { code: 120 }], "prefer-const": "error" } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  { files: ["**/tests/**"], languageOptions: { globals: globals.node } },
  // Parts of the viewer's tests run in a page, where the viewer is `tumble`.
  { files: ["**/viewer/tests/**"], languageOptions: { globals: { ...globals.browser, tumble: "readonly" } } },
);
