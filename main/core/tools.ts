import type { JsonObject } from './json';
import type { Content } from './messages';
import type { ToolSpec } from './models';
import type { SessionHandle } from './session-handle';
import type { View } from './views';

/** Decides how the modes treat a tool. Consecutive `read` calls run together. */
export type ToolKind = 'read' | 'edit' | 'exec' | 'other';

export interface ToolResult {
  content: Content[];
  isError?: boolean;
  /** Drawn in the window, and never sent to the model. */
  view?: View;
}

export interface FileInfo {
  kind: 'file' | 'folder' | 'other';
  size: number;
}

/** Puts `text` in the place of what `slice(start, end)` would give. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

export interface DecodedText {
  /** Without a byte order mark, and with its line ends as they are. */
  text: string;
  /** Such as `UTF-8`, `UTF-16LE` or `Shift_JIS`. */
  encoding: string;
  /** The encoding is a guess that may be wrong, so `replace` takes only ASCII. */
  isUnsure: boolean;
  /**
   * The bytes after the replacements, which must be in order and not overlap. All other bytes stay
   * as they were. Throws if the encoding cannot hold the new text.
   */
  replace(replacements: readonly Replacement[]): Uint8Array;
}

/** What helps to tell the encoding of some bytes. */
export interface TextSource {
  /** The file that they are from, so that what its project declares counts. */
  path?: string;
  /** The encoding, where the caller knows it. */
  encoding?: string;
  /** Text that is going to be put in. A file that is empty or ASCII has no encoding of its own. */
  adding?: string;
}

/** Paths are absolute, start with `~/`, or are relative to the agent's folder. */
export interface FileAccess {
  resolve(path: string): string;
  /** Where the path leads through links, whether or not something is there. */
  realPath(path: string): Promise<string>;
  /** Follows links. `undefined` if nothing is there. */
  stat(path: string): Promise<FileInfo | undefined>;
  /** Whether the read rules let the model see a file that the call did not name itself. */
  mayRead(path: string): Promise<boolean>;
  /** Whether a file of this name may mix secrets with settings, so that `decode` must read it. */
  mayHideSecrets(path: string): Promise<boolean>;
  /** The names in a folder, sorted, those of folders ending in `/`. */
  list(path: string): Promise<string[]>;
  /** Refuses anything but a regular file, and more than 64 MB. `limit` takes the first bytes. */
  read(path: string, options?: { limit?: number }): Promise<Uint8Array>;
  /**
   * Detects the encoding. `undefined` if the bytes are not text. Given the path of a file such as
   * `.npmrc`, the text has markers in place of secrets, which `replace` puts back.
   */
  decode(bytes: Uint8Array, source?: TextSource): Promise<DecodedText | undefined>;
  /** The text of a file of any size, in pieces. `undefined` if it is not text. */
  streamText(
    path: string,
    source?: Pick<TextSource, 'encoding'>,
  ): Promise<AsyncIterable<string> | undefined>;
  /**
   * Replaces the file as a whole or not at all, creating its folders. With `replacing`, it refuses
   * unless the file still holds those bytes or, for `null`, is still missing.
   */
  write(
    path: string,
    content: Uint8Array,
    options?: { replacing?: Uint8Array | null },
  ): Promise<void>;
}

export interface ProcessOptions {
  timeoutMs?: number;
  /** What it reads on stdin. Default: nothing. */
  input?: string;
  /** Ends the process early. The call's own signal always applies too. */
  signal?: AbortSignal;
  /** The process is held back until a returned promise settles. */
  onOutput: (text: string, stream: 'stdout' | 'stderr') => void | Promise<void>;
}

export interface ProcessOutcome {
  /** `null` if a signal ended it. */
  exitCode: number | null;
  signal: string | null;
  timedOut: boolean;
  /** What the sandbox kept it from doing, and what to do about that. For the model. */
  blocked?: string;
  /** What the sandbox did with its changes to the repository. For the model, too. */
  notice?: string;
}

/** Processes start in the agent's folder, with no terminal, and end when Coppice does. */
export interface ProcessAccess {
  run(program: string, args: string[], options: ProcessOptions): Promise<ProcessOutcome>;
  /** Runs a bash command line, inside the sandbox where there is one. */
  shell(
    command: string,
    options: ProcessOptions & {
      unsandboxed?: boolean;
      /** `localhost:PORT` or a registry's host, which the user is asked to open to the sandbox. */
      reach?: string;
    },
  ): Promise<ProcessOutcome>;
}

/** Collects output of any length in bounded memory. */
export interface OutputCollector {
  write(text: string): Promise<void>;
  /** No more will be saved, so of what is still to come only the end matters. */
  readonly isFull: boolean;
  /** Counts characters that were not written because it is full. */
  skip(characters: number): void;
  /** All of it if it fits a result; else its start and end, and where the whole was saved. */
  finish(): Promise<string>;
}

export interface ToolContext {
  /** The agent's folder. */
  cwd: string;
  callId: string;
  signal: AbortSignal;
  session: SessionHandle;
  files: FileAccess;
  processes: ProcessAccess;
  /** The characters that one result may hold. */
  resultLimit: number;
  /** The pages that a `document` in one result may have. 0 if the model takes none. */
  documentPages: number;
  /** Shows output in the window while the tool runs. */
  progress(text: string): void;
  collectOutput(): OutputCollector;
}

export interface Tool<Args = JsonObject> extends ToolSpec {
  /** Default: `other`. */
  kind?: ToolKind;
  /** Offered in every request, where other tools may wait behind `tool_search`. */
  alwaysLoad?: boolean;
  /** Few sessions need it, so it waits behind `tool_search` even where there is room. */
  seldomUsed?: boolean;
  /** It asks the user something of its own, so a subagent in the background does not get it. */
  interactive?: boolean;
  /** Whether this session is offered it, and may call it. Default: every session. */
  availableTo?(session: SessionHandle): boolean;
  /**
   * The name of a tool whose rules bind this one too. For `bash`, the command line is the argument
   * `command`, and the tool must run it, and nothing else, with `processes.shell`.
   */
  permissionsAs?: string;
  /** What the pattern of a rule is held against, and "always" allows. Default: the summary, and no rule. */
  subject?(args: Args): string;
  /** The files and folders that a call would touch. */
  paths?(args: Args): string[];
  /** What the call is about, in one line. */
  summary?(args: Args): string;
  /** What an approval card shows. Must change nothing. If it throws, the call fails unasked. */
  preview?(args: Args, context: ToolContext): View | Promise<View>;
  /** What it throws reaches the model as a failed result. */
  execute(args: Args, context: ToolContext): ToolResult | Promise<ToolResult>;
}
