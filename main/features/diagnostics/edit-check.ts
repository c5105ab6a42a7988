// One edit's check: the errors before it, the edit, the errors after it. The edit waits for each
// half only so long. What takes longer goes on behind it.
import { msg } from '../../core/text/phrase';
import { pause, untilAborted } from '../../core/timing';
import type { Workspace } from '../../engine/workspace/workspace';
import { isInside } from '../../platform/files/real-path';
import { causedBy, type Edit } from './caused';
import type { Client, Findings } from './client';
import type { Problem } from './contract';
import { listed } from './listing';
import type { Finding } from './protocol';
import type { Server } from './server';
import { dependentsOf, onlyOpen, readSource, shownPath } from './sources';

const MOST_CHECKED = 40;
const MOST_TOLD = 20;
/** A server that is this far behind is given no more edits to check. */
const MOST_UNCHECKED = 20;

export class EditCheck {
  readonly #edit: Edit & { isLate: boolean };
  readonly #told = new Set<string>();
  readonly #done: Promise<void>;
  readonly #hasBaseline: Promise<void>;
  readonly #made: Promise<void>;
  #onBaseline = () => {};
  #onMade = () => {};
  #isMade = false;
  #caused: () => Findings = () => new Map();
  /** Errors that were there before may be among them. */
  #isUnsure = false;
  isOver = false;

  private constructor(
    private readonly workspace: Workspace,
    readonly server: Server,
    path: string,
    before: string | undefined,
  ) {
    const isLate = [...server.unchecked].some((each) => each.isLate);
    this.#edit = { path, before, after: before, isLate };
    this.#hasBaseline = new Promise((resolve) => (this.#onBaseline = resolve));
    this.#made = new Promise((resolve) => (this.#onMade = resolve));
    server.unchecked.add(this.#edit);
    const end = () => {
      server.unchecked.delete(this.#edit);
      this.isOver = true;
    };
    // What goes wrong with the server reaches the user as its notice.
    this.#done = server.use((client, signal) => this.#run(client, signal)).then(end, end);
  }

  /** Resolves when the edit may be made. `finish` must follow. */
  static async begin(workspace: Workspace, server: Server, path: string, signal: AbortSignal) {
    if (server.unchecked.size >= MOST_UNCHECKED) return undefined;
    const seconds = server.spec.waitSeconds * (server.isRunning ? 1 : 2);
    const check = new EditCheck(workspace, server, path, await readSource(workspace, path));
    await check.#waitFor(check.#hasBaseline, seconds, signal);
    return check;
  }

  /** What the edit's result should carry. */
  async finish(signal: AbortSignal): Promise<string[]> {
    const edit = this.#edit;
    edit.after = await readSource(this.workspace, edit.path);
    this.#isMade = true;
    this.#onMade();
    if (edit.after === edit.before) return [];
    const { name, waitSeconds } = this.server.spec;
    await this.#waitFor(this.#done, waitSeconds, signal);
    const pending = `[${name} is still checking this edit. You are told if it finds new errors.]`;
    const isPending = !this.isOver;
    const report = await this.#report(this.#caused(), 'this edit');
    return [...(report ? [report] : []), ...(isPending ? [pending] : [])];
  }

  /** Once it is over: what was found after the result had gone, and has not been mended since. */
  lateReport(): Promise<string | undefined> {
    const { findings } = this.server;
    const stillThere = [...this.#caused()].map(([path, errors]): [string, Finding[]] => {
      const now = [...(findings.get(path) ?? [])];
      const twinOf = ({ message, line }: Finding) => {
        const alike = now.filter((each) => each.message === message);
        const twin = alike.find((each) => each.line === line) ?? alike[0];
        return twin ? now.splice(now.indexOf(twin), 1) : [];
      };
      return [path, errors.flatMap(twinOf)];
    });
    const edited = shownPath(this.workspace, this.#edit.path);
    return this.#report(new Map(stillThere), `your earlier edit of ${edited}`);
  }

  async #run(client: Client, signal: AbortSignal): Promise<void> {
    const { server } = this;
    const { spec, root } = server;
    const edit = this.#edit;
    const others = spec.checksProject ? [] : await dependentsOf(edit.path, spec, root, signal);
    const scope = [...new Set([edit.path, ...others, ...client.openFiles])].slice(0, MOST_CHECKED);
    await server.open(client, scope);
    await client.check(scope, signal);
    const baseline = new Map(client.findings);
    // A compiler reads the disk, on which an edit that could not wait has been made by now.
    const isTainted = spec.checksOnSave !== undefined && this.#isMade;
    if (isTainted) baseline.clear();
    this.#isUnsure = isTainted || scope.some((path) => client.progress.isSilentOn(path));
    this.#onBaseline();

    await untilAborted(this.#made, signal);
    if (edit.after === edit.before) return;
    client.show(edit.path, edit.after, true);
    if (edit.before === undefined) client.tellOf([{ path: edit.path, type: 'create' }]);
    this.#caused = () => causedBy(edit, baseline, client.findings);
    try {
      await client.check(scope, signal);
    } finally {
      const caused = this.#caused();
      this.#caused = () => caused;
    }
  }

  async #waitFor(work: Promise<void>, seconds: number, signal: AbortSignal): Promise<void> {
    if (this.#edit.isLate) return;
    const answered = new AbortController();
    void Promise.race([work, this.#done]).then(() => answered.abort());
    await pause(seconds * 1000, AbortSignal.any([signal, answered.signal]));
    if (answered.signal.aborted || signal.aborted) return;
    this.#edit.isLate = true;
    this.server.complain(
      msg`The language server ${this.server.spec.name} did not answer within ${seconds} s. The agent goes on, and is told of errors when they come.`,
    );
  }

  async #report(caused: Findings, cause: string): Promise<string | undefined> {
    const { workspace } = this;
    const isOwn = (path: string) => Number(path === this.#edit.path);
    const inside = [...caused.keys()].filter((path) => isInside(workspace.cwd, path));
    const paths = (await onlyOpen(workspace, inside.sort())).sort((a, b) => isOwn(b) - isOwn(a));
    const keyOf = ({ path, message }: Problem) => `${path} ${message}`;
    const errors = paths
      .flatMap((path) =>
        (caused.get(path) ?? [])
          .map((error) => ({ ...error, path: shownPath(workspace, path) }))
          .sort((a, b) => a.line - b.line),
      )
      .filter((error) => !this.#told.has(keyOf(error)));
    if (errors.length === 0) return undefined;
    for (const error of errors) this.#told.add(keyOf(error));
    const { name } = this.server.spec;
    const heading = this.#isUnsure
      ? `Errors that ${name} finds after ${cause} (some may be older):`
      : `New errors that ${name} finds after ${cause}:`;
    return [heading, ...listed(errors, MOST_TOLD)].join('\n');
  }
}
