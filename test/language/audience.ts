// Which of the engine's texts are meant for people. All are, unless this file or
// stays-english.json says otherwise.
import picomatch from 'picomatch';
import ts from 'typescript';
import type { Template } from './templates';

/** Under `main`: prompts, tools and their results, words that are matched, logs and stored files. */
const ENGLISH_FILES = picomatch([
  '{features,plugins/skills}/**/prompts.ts',
  'agents/coppice/context/{overflow,plan,recap,recent-files,shortening,summary,transcript,words}.ts',
  'agents/coppice/{prompt,resumption}.ts',
  'core/{arguments,pipeline,tools}.ts',
  'core/text/plain-text.ts',
  'engine/log/{compaction-records,saved-output}.ts',
  'engine/permissions/plan.ts',
  'engine/session/checkpointing/restore-notes.ts',
  'engine/session/{log-failures,mentions,offered-tools}.ts',
  'features/history/{export,markdown}.ts',
  'features/instructions/briefing.ts',
  'features/jobs/{awaited,reports,tools}.ts',
  'features/landing/{hand-back,messages}.ts',
  'features/local-models/installation.ts',
  'features/memory/{index-text,phrases,rewording,tidying,words}.ts',
  'features/remote/invocation.ts',
  'features/review/{conflict-warnings,message}.ts',
  'features/subagents/{built-in-roles,tools}.ts',
  'features/teams/{coordinator,lead-tools,mail,overview,reports,seats,shared-tools,tasks,work}.ts',
  'features/worktrees/{python-environment,set-up-notes,suggestions,toolchains}.ts',
  'hosts/desktop/strings/*.ts',
  'hosts/{host,page-policy}.ts',
  'platform/config/{descriptions,json-schema}.ts',
  'platform/diagnostics/*.ts',
  'platform/files/{access,splice,write-in-place}.ts',
  'platform/network/debug-log.ts',
  'platform/permissions/presets.ts',
  'platform/permissions/shell/*.ts',
  'platform/processes/tree-script.ts',
  'platform/sandbox/{access,authority,blocked,caches,macos}.ts',
  'platform/sandbox/git/*.ts',
  'platform/secrets/{catalogue,masked-text,token-variables,tool-guards}.ts',
  'plugins/bash/*.ts',
  'plugins/files/*.ts',
  'plugins/guards/{calls,fragments,writes}.ts',
  'plugins/mcp/{content,instructions,tools}.ts',
  'plugins/repair/*.ts',
  'plugins/search/*.ts',
  'plugins/skills/{active,offer}.ts',
  'plugins/tasks/{checklist,goal}.ts',
  'plugins/tool-search/*.ts',
  'plugins/web/*.ts',
  'providers/{history,refusals,tokens}.ts',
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
