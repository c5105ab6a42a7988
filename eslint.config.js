import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['out', 'dist', '.cache', 'test-results']),
  js.configs.recommended,
  typescript.configs.recommended,
  svelte.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: 'error',
      'max-lines': ['error', 400],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['{main,preload,renderer}/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ['**/*.svelte', '**/*.svelte.ts'],
    languageOptions: { parserOptions: { parser: typescript.parser } },
    // It cannot tell a map that the page draws from one that only keeps the books.
    rules: { 'svelte/prefer-svelte-reactivity': 'off' },
  },
  { files: ['bin/*.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['main/**/*.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'MemberExpression[object.name=process][property.name=/^(cwd|chdir)$/]',
          message: 'Every agent carries its own folder.',
        },
        {
          selector: [
            'NewExpression[callee.name=CoppiceError] > :matches(Literal, TemplateLiteral):nth-child(2)',
            'NewExpression[callee.name=PhrasedError] > :matches(Literal, TemplateLiteral)',
            'CallExpression[callee.name=/^(notify|print(Error|Outcome|Progress))$/] > :matches(Literal, TemplateLiteral):first-child',
            'CallExpression[callee.property.name=notify] > :matches(Literal, TemplateLiteral):first-child',
          ].join(),
          message: 'People read this, so write it as a msg template.',
        },
        {
          selector: 'ImportSpecifier[imported.name=/Sync$/]',
          message: "The engine shares a thread with the app's windows, and must not block it.",
        },
      ],
    },
  },
);
