// What a hosted agent says that it has used.
import type * as acp from '@agentclientprotocol/sdk';
import { isObject, type JsonObject } from '../../core/json';
import { NO_USAGE, type Usage } from '../../core/messages';
import { msg, wordsOf } from '../../core/text/phrase';
import type { Session } from '../../engine/session/session';
import { priceOf } from '../../providers/prices';
import { SpendingLog } from '../../providers/spending-log';
import type { Controls } from './controls';

export class Meter {
  /** The latest figures of the turn that is under way. */
  #usage: acp.UsageUpdate | undefined;

  constructor(
    private readonly session: Session,
    private readonly controls: Controls,
    private readonly model: () => string,
  ) {}

  get context(): { used: number; size: number } | undefined {
    return this.#usage ?? this.controls.get('context');
  }

  hear(update: acp.UsageUpdate): void {
    this.#usage = { ...update, cost: update.cost ?? this.#usage?.cost };
  }

  /** In the middle of a turn, so that budgets see what it has cost so far. */
  async catchUp(): Promise<void> {
    const cost = this.#takeCost();
    if (cost) await this.#record(NO_USAGE, cost);
  }

  /**
   * `answers` are those to the turn's prompts. An agent that `tellsCost` may not tell that of a
   * stopped turn, and then counts it in its next total.
   */
  async endTurn(answers: JsonObject[], tellsCost = false): Promise<void> {
    const cost = this.#takeCost() ?? (tellsCost ? 0 : undefined);
    if (this.#usage)
      this.controls.keep('context', { used: this.#usage.used, size: this.#usage.size });
    this.#usage = undefined;
    const counted = answers.map(({ usage }) => usage).filter(isObject);
    const sum = (key: string) =>
      counted
        .map((usage) => Number(usage[key]))
        .reduce((all, each) => all + (Number.isFinite(each) && each > 0 ? each : 0), 0);
    const tokens = {
      input: sum('inputTokens'),
      output: sum('outputTokens'),
      cacheRead: sum('cachedReadTokens'),
      cacheWrite: sum('cachedWriteTokens'),
    };
    if (cost || Object.values(tokens).some(Boolean)) await this.#record(tokens, cost);
  }

  /** In US dollars. Agents give a running total, which some start again when they are. */
  #takeCost(): number | undefined {
    const { cost } = this.#usage ?? {};
    if (cost?.currency !== 'USD' || !(cost.amount >= 0)) return undefined;
    const [before = 0, now] = [this.controls.get('cost'), cost.amount];
    this.controls.keep('cost', now);
    return now >= before ? now - before : now;
  }

  async #record(tokens: Usage, cost: number | undefined): Promise<void> {
    const { journal, workspace, handle } = this.session;
    const { home, settings } = workspace.configuration;
    const [model, usage] = [this.model(), { ...tokens, cost }];
    journal.append({ type: 'usage', purpose: 'conversation', model, usage });
    const priced = (await priceOf({ model }, usage, settings)) ?? { cost: null };
    await new SpendingLog(home.usageFolder)
      .record({ at: Date.now(), model, purpose: 'conversation', usage: tokens, ...priced })
      .catch((error: unknown) =>
        handle.notify(
          msg`Spending cannot be recorded, so /usage and the daily budget will count too little: ${wordsOf(error)}`,
          'warning',
        ),
      );
  }
}
