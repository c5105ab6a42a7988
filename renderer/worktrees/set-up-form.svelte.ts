import { SvelteMap } from 'svelte/reactivity';
import type { Backend } from '../backend/backend.svelte';
import type { SetUpView } from '../backend/contract';

/** What a new worktree is to get. Only what the user has changed is saved. */
export class SetUpForm {
  /** `undefined` until the engine has answered. */
  view = $state.raw<SetUpView>();
  #installs = $state<boolean>();
  readonly #copies = new SvelteMap<string, boolean>();
  #asked = 0;

  constructor(
    private readonly backend: Backend,
    private readonly folder: string,
  ) {}

  get installs(): boolean {
    const { install, hasSandbox = false } = this.view ?? {};
    return this.#installs ?? (install === 'always' || (install === 'sandboxed' && hasSandbox));
  }

  set installs(wanted: boolean) {
    this.#installs = wanted;
  }

  copies(path: string): boolean {
    const known = this.view?.localSettings.find((each) => each.path === path);
    return this.#copies.get(path) ?? known?.isCopied ?? false;
  }

  setCopies(path: string, wanted: boolean): void {
    this.#copies.set(path, wanted);
  }

  /** An agent can start without the answer, as it must on a machine with an older Coppice. */
  async load(branch: string | undefined): Promise<void> {
    const asked = ++this.#asked;
    const { backend, folder } = this;
    const view = await backend.call('worktree/setUp', { folder, branch }).catch(() => undefined);
    if (asked === this.#asked) this.view = view;
  }

  async save(): Promise<void> {
    const { view, folder } = this;
    if (!view || (this.#installs === undefined && this.#copies.size === 0)) return;
    const allowing = view.hasSandbox && view.install !== 'always' ? 'sandboxed' : 'always';
    const chosen = this.#installs ? allowing : 'never';
    await this.backend.call('worktree/saveSetUp', {
      folder,
      install: this.#installs === undefined ? undefined : chosen,
      copy: Object.fromEntries(this.#copies),
    });
  }
}
