import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "smart"],
      "no-undef": "off", // tsc does this, and knows the browser's names.
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["tools/cli/html/page/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Text from a log must never become markup. Use html() of dom.js.",
        })),
      ],
      "no-restricted-syntax": [
        "error",
        {
          selector: [
            "ImportDeclaration[specifiers.length=0]",
            "ImportDefaultSpecifier",
            "ImportNamespaceSpecifier",
            "ImportExpression",
            "ExportAllDeclaration",
            "ExportDefaultDeclaration",
            "ExportSpecifier",
            "ExportNamedDeclaration > VariableDeclaration:not([kind=const][declarations.length=1])",
          ].join(),
          message:
            "join_modules.cmake knows only named imports, and export function, class, const.",
        },
      ],
    },
  },
];
