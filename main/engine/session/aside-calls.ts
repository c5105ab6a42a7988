import type { JsonObject } from '../../core/json';
import type { SessionHandle } from '../../core/session-handle';
import type { ToolResult } from '../../core/tools';

// Tool calls that a plugin makes during a run. Only the agent at work can run them.
type Caller = (name: string, args: JsonObject) => Promise<ToolResult>;

const callers = new WeakMap<SessionHandle, Caller>();

export async function takingCalls<Result>(
  session: SessionHandle,
  caller: Caller,
  work: () => Promise<Result>,
): Promise<Result> {
  callers.set(session, caller);
  return work().finally(() => callers.delete(session));
}

export async function callAside(
  session: SessionHandle,
  name: string,
  args: JsonObject,
): Promise<ToolResult> {
  const caller = callers.get(session);
  if (!caller) throw new Error('A tool can be called only before a request.');
  return caller(name, args);
}
