// The real engine, in the test's own process.
import { expect, onTestFinished } from 'vitest';
import { Engine } from '../../main/compose';
import { World } from './world';

export async function createWorld(options = {}) {
  const world = await World.create(options);
  onTestFinished(() => world.close());
  return world;
}

export async function startEngine(world, plugins = {}, agents = {}) {
  const engine = await Engine.start({ environment: world.environment, plugins, agents });
  onTestFinished(() => engine.close());
  return engine;
}

/** A new world, an engine and a session. Unless told otherwise, nothing needs approval. */
export async function startAgent({ plugins, mode = 'auto', ...options } = {}) {
  const world = await createWorld(options);
  return Agent.open(world, await startEngine(world, plugins), { choices: { mode } });
}

/** Runs one turn, in which the model makes the calls one after the other. */
export async function runCalls(steps, options = {}) {
  const agent = await startAgent({ script: steps, ...options });
  await agent.run('Go');
  return agent.world;
}

export class Agent {
  events = [];
  state;
  rows = [];

  constructor(world, engine, client, id) {
    Object.assign(this, { world, engine, client, id, requests: world.model.requests });
  }

  static async open(world, engine, params = {}) {
    const client = engine.connect();
    const { sessionId } = await client.call('session/start', { folder: world.project, ...params });
    const agent = new Agent(world, engine, client, sessionId);
    await client.subscribe('session', { sessionId }, (event) => agent.#apply(event));
    return agent;
  }

  call(name, params = {}) {
    return this.client.call(name, { sessionId: this.id, ...params });
  }

  send(text, images) {
    return this.call('session/send', { text, images });
  }

  async run(text, images) {
    await this.send(text, images);
    return this.ended();
  }

  /** How the current run ends, or how the last one did. */
  async ended() {
    await expect.poll(() => this.state.status, { interval: 5 }).not.toMatch(/working|approval/);
    return this.events.findLast(({ type }) => type === 'run_end')?.end;
  }

  async approval() {
    await expect.poll(() => this.state.approvals).not.toEqual([]);
    return this.state.approvals[0];
  }

  async answer(decision, more = {}) {
    const { id } = await this.approval();
    await this.call('approval/answer', { approvalId: id, decision, ...more });
  }

  #apply(event) {
    this.events.push(event);
    if (event.type === 'snapshot') [this.state, this.rows] = [event.state, [...event.page.rows]];
    if (event.type === 'state') this.state = { ...this.state, ...event.changes };
    for (const row of event.rows ?? []) {
      const index = this.rows.findIndex(({ id }) => id === row.id);
      this.rows[index < 0 ? this.rows.length : index] = row;
    }
  }
}
