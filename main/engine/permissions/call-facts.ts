import type { JsonObject } from '../../core/json';
import type { CheckedCall } from '../../core/pipeline';
import type { Tool, ToolContext, ToolKind } from '../../core/tools';
import type { View } from '../../core/views';
import { isShellTool } from '../../platform/permissions/decide';

/** What rules, approvals and checkpoints need to know of a call, whichever agent makes it. */
export interface CallFacts {
  id: string;
  name: string;
  kind: ToolKind;
  /** For the kind `exec`, `command` must be the shell's line, as one string. */
  args: JsonObject;
  /** What patterns are held against if it names no file or command, and what a card shows. */
  summary?: string;
  /** Takes the summary's place for rules, and makes an exact one possible. */
  subject?: string;
  /** The files that it reads or changes, as it names them. */
  paths?: string[];
  /** The tool whose rules bind this one too. */
  permissionsAs?: string;
  /** Whether its commands go through Coppice's sandbox. Another agent's own do not. */
  usesSandbox?: boolean;
  /** For a whole turn of another agent's: what it has said of its writes by the end. */
  reported?: () => Reported;
  /** Called only if the user is asked. */
  preview?: () => View | undefined | Promise<View | undefined>;
}

/** The files that an agent has said it would change, and the commands that it would run. */
export interface Reported {
  paths: string[];
  commands: string[];
}

export function factsOf(tool: Tool, args: JsonObject, id = ''): CallFacts {
  const { name, kind = 'other', permissionsAs } = tool;
  const named = { summary: tool.summary?.(args), subject: tool.subject?.(args) };
  const paths = tool.paths?.(args);
  return { id, name, kind, args, ...named, paths, permissionsAs, usesSandbox: true };
}

export type Judgement = Partial<Pick<CallFacts, 'kind' | 'subject' | 'paths' | 'permissionsAs'>>;

/** A feature's tool whose calls fall under different rules, by where they lead. */
export interface VaryingTool<Args = JsonObject> extends Tool<Args> {
  judgedAs(args: Args, context: ToolContext): Promise<Judgement>;
}

export async function judgementOf({ tool, args, context }: CheckedCall): Promise<Judgement> {
  return (await (tool as Partial<VaryingTool>).judgedAs?.(args, context)) ?? {};
}

/** The facts of a command that the user has typed. */
export function typedCommand(args: JsonObject): CallFacts {
  return { id: '', name: 'bash', kind: 'exec', args, usesSandbox: true };
}

/** Whether the sandbox holds the call, and so keeps it from what has no copy. */
export function isConfined(call: CallFacts, sandbox: { active: boolean }): boolean {
  const isOurs = call.usesSandbox === true && isShellTool(call);
  return isOurs && sandbox.active && call.args.unsandboxed !== true;
}

/** Without what the model says of a command, which has no bearing on what that does. */
export function effectiveArgs(call: CallFacts): JsonObject {
  if (!isShellTool(call)) return call.args;
  return Object.fromEntries(Object.entries(call.args).filter(([key]) => key !== 'description'));
}
