// Coppice's own agent: the loop, on the model that the session has chosen.
import type { RunEnd } from '../../core/loop';
import type { Model } from '../../core/models';
import { msg } from '../../core/text/phrase';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { OWN_AGENT, type Agent } from '../../engine/session/agent';
import type { Run } from '../../engine/session/run';
import type { Session } from '../../engine/session/session';
import { contextCommands, type SourceLister } from './context/commands';
import { Reconnector } from './reconnector';
import { Replies } from './replies';
import { Turn } from './turn';

export function createOwnAgent({ sessions }: EngineApi, listSources: SourceLister): Feature {
  return {
    name: 'agent',
    agents: { [OWN_AGENT]: (session) => new OwnAgent(session) },
    plugin: (api) => contextCommands(api, sessions, listSources),
  };
}

class OwnAgent implements Agent {
  readonly can = { branch: true, chooseModel: true };
  readonly #reconnector = new Reconnector();
  #model: Model | undefined;
  #hasRun = false;

  constructor(private readonly session: Session) {}

  async prepare(): Promise<void> {
    const { modelChoice, journal } = this.session;
    this.#model = await modelChoice.resolve(journal.projection.choices.model);
  }

  run(run: Run): Promise<RunEnd> {
    const { journal, origin, handle } = this.session;
    const [last, now] = [journal.projection.epoch?.model, this.#model?.name];
    // A change of model after the first run in this process is the user's own doing.
    if (!this.#hasRun && !origin && last && last !== now)
      handle.notify(msg`This session last ran on ${last}, and goes on with ${now}.`);
    return this.#turn(run).work();
  }

  compact(run: Run): Promise<RunEnd> {
    return this.#turn(run).compactIfAsked();
  }

  retryNow(): boolean {
    return this.#reconnector.now();
  }

  #turn(run: Run): Turn {
    this.#hasRun = true;
    return new Turn(run, new Replies(run, this.#model as Model, this.#reconnector));
  }
}
