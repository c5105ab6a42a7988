// Which of the engine's texts are meant for people. All are, unless this file or
// stays-english.json says otherwise.
import picomatch from 'picomatch';
import ts from 'typescript';
import type { Template } from './templates';

/** Under `main`: prompts, tools and their results, words that are matched, logs and stored files. */
const ENGLISH_FILES = picomatch([
  '**/wording.ts',
  '**/{tools,lead-tools,shared-tools}.ts',
  'config/{descriptions,json-schema}.ts',
  'context/**',
  'core/{arguments,pipeline}.ts',
  'diagnostics/**',
  'engine/children/built-in-roles.ts',
  'engine/context/{recent-files,shortening}.ts',
  'engine/history/export.ts',
  'engine/instructions/briefing.ts',
  'engine/jobs/{awaited,reports}.ts',
  'engine/landing/hand-back.ts',
  'engine/log-failures.ts',
  'engine/permissions/plan.ts',
  'engine/restore/notes.ts',
  'engine/review/conflict-warnings.ts',
  'engine/session/{mentions,offered-tools,prompt,resumption}.ts',
  'engine/teams/{coordinator,overview,reports,seats,work}.ts',
  'engine/worktrees/set-up-notes.ts',
  'files/{access,splice,write-in-place}.ts',
  'history/markdown.ts',
  'hosts/{host,page-policy}.ts',
  'hosts/desktop/strings/**',
  'landing/messages.ts',
  'local/installation.ts',
  'memory/{index-text,phrases,rewording,tidying,words}.ts',
  'network/debug-log.ts',
  'permissions/presets.ts',
  'permissions/shell/**',
  'plugins/{bash,files,repair,search,tool-search,web}/**',
  'plugins/guards/{calls,fragments,writes}.ts',
  'plugins/mcp/{content,instructions}.ts',
  'plugins/skills/{active,offer}.ts',
  'plugins/tasks/{checklist,goal}.ts',
  'processes/tree-script.ts',
  'providers/{history,refusals}.ts',
  'remote/invocation.ts',
  'review/message.ts',
  'sandbox/{access,authority,blocked,caches,macos}.ts',
  'sandbox/git/**',
  'secrets/{catalogue,masked-text,token-variables,tool-guards}.ts',
  'sessions/saved-output.ts',
  'teams/{mail,tasks}.ts',
  'worktrees/{python-environment,suggestions,toolchains}.ts',
]);

/** Calls, and constants of the other files, whose texts go to a model, a program or the log. */
const ENGLISH_CALLS =
  /(^|\.)(inject|registerTool|textBlock|RegExp|log\.write|#tell|remarks\.push|includes|startsWith|endsWith)$/;
const ENGLISH_NAMES = /(^|_)(PROMPT|INSTRUCTIONS?)$/;

/** Single words cannot be told from names, and are translated where a catalogue has them. */
const TWO_WORDS = /(^|[\s("])[A-Za-z][a-z']+[,:;]? (\S+ )*?"?[A-Za-z][a-z']+($|[\s.,:;?…)])/;
const SENTENCE = /^([A-Z][a-z]+|(?=.*\s).*[a-z]{3}.*[^.\s])[.…?]$/;

export function isForPeople(file: string, { text, node }: Template): boolean {
  const isProse = TWO_WORDS.test(text) || SENTENCE.test(text);
  return isProse && !ENGLISH_FILES(file) && !ts.findAncestor(node, staysEnglish);
}

function staysEnglish(node: ts.Node): boolean {
  if (ts.isCallExpression(node) || ts.isNewExpression(node))
    return ENGLISH_CALLS.test(node.expression.getText());
  return ts.isVariableDeclaration(node) && ENGLISH_NAMES.test(node.name.getText());
}
