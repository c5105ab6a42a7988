import { SvelteMap } from 'svelte/reactivity';
import type { Backend } from '../backend/backend.svelte';
import type { LocalAction, LocalActivity, LocalSurvey, Pull } from '../backend/contract';
import { messageOf } from '../ui/format';
import { isUnderWay } from './download.svelte';

export const STEPS = ['server', 'model', 'download', 'window', 'tuning', 'proof'] as const;
type Step = (typeof STEPS)[number];

/** Where the user is in the wizard, and what they have chosen. */
export class Wizard {
  step = $state<Step>('server');
  survey = $state.raw<LocalSurvey>();
  activity = $state.raw<LocalActivity>();
  modelName = $state('');
  problem = $state('');
  busy = $state(false);
  readonly model = $derived(this.#named(this.modelName));
  /** The size of context window that was chosen for each model. */
  readonly chosenWindows = new SvelteMap<string, number>();
  readonly window = $derived(
    this.chosenWindows.get(this.modelName) ??
      this.model?.savedWindow ??
      this.model?.defaultWindow ??
      0,
  );
  readonly choice = $derived(this.model?.windows.find(({ tokens }) => tokens === this.window));
  readonly site: { sessionId: string | undefined };
  #surveysBegun = 0;
  #surveyKept = 0;

  constructor(
    readonly backend: Backend,
    sessionId: string | undefined,
  ) {
    this.site = { sessionId };
  }

  /** Returns the way to stop. */
  open(): () => void {
    void this.attempt(() => this.refresh());
    const report = (problem: string) => (this.problem = problem);
    return this.backend.subscribe('local/activity', {}, (next) => this.#follow(next), report);
  }

  go(step: Step): void {
    // How the download ended has been seen, and need not be told again.
    if (this.step === 'download' && step !== 'download')
      this.backend.call('local/forgetPull', {}).catch(() => undefined);
    [this.step, this.problem] = [step, ''];
  }

  /** Shows a failure in the dialog. */
  async attempt(work: () => Promise<unknown>): Promise<void> {
    [this.busy, this.problem] = [true, ''];
    await work().catch((error: unknown) => (this.problem = messageOf(error)));
    this.busy = false;
  }

  async refresh(): Promise<void> {
    const request = ++this.#surveysBegun;
    const survey = await this.backend.call('local/survey', this.site);
    if (request < this.#surveyKept) return;
    if (this.survey && survey.server.state !== this.survey.server.state) this.problem = '';
    [this.survey, this.#surveyKept] = [survey, request];
  }

  /** Starts from the model in use, or else the recommended one. */
  chooseModel(): void {
    const current = this.#named(this.survey?.current?.name ?? '');
    const best = this.survey?.models.find(({ recommended }) => recommended);
    if (!this.model)
      this.modelName = (current?.tools === false ? best : (current ?? best))?.name ?? '';
    this.go('model');
  }

  run(action: LocalAction): Promise<void> {
    return this.attempt(() => this.backend.call('local/run', { ...this.site, action }));
  }

  pull(model: string, force = false): Promise<void> {
    return this.attempt(async () => {
      await this.backend.call('local/pull', { ...this.site, model, force });
      this.go('download');
    });
  }

  #follow(activity: LocalActivity): void {
    const [before, { pull }] = [this.activity, activity];
    this.activity = activity;
    if (!before && pull && pull.state !== 'cancelled') this.go('download');
    if (pull?.state === 'done' && isUnderWay(before?.pull)) void this.takeDownloaded(pull);
  }

  takeDownloaded({ model }: Pull): Promise<void> {
    return this.attempt(async () => {
      await this.refresh();
      if (this.step !== 'download') return;
      this.modelName = this.#named(model)?.name ?? '';
      // Only now is it known whether a model that was asked for by name calls tools.
      this.go(this.model && this.model.tools !== false ? 'window' : 'model');
    });
  }

  #named(name: string) {
    const spellings = [name.toLowerCase(), `${name.toLowerCase()}:latest`];
    return this.survey?.models.find((model) => spellings.includes(model.name.toLowerCase()));
  }
}

/** Calls `look` again and again, never twice at a time. Returns the way to stop. */
export function poll(look: () => Promise<unknown>, everyMs = 1000): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const again = () => {
    timer = setTimeout(() => {
      // The next look makes up for one that fails.
      void look()
        .catch(() => undefined)
        .then(() => timer !== undefined && again());
    }, everyMs);
  };
  again();
  return () => {
    clearTimeout(timer);
    timer = undefined;
  };
}
