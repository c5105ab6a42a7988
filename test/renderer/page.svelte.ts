// The window's state without its components, on the real engine in the test's own process.
import './browser';
import { expect, onTestFinished } from 'vitest';
import { Connection } from '../../main/engine/api/connection';
import { Desk } from '../../renderer/app/desk.svelte';
import { Layout } from '../../renderer/app/layout.svelte';
import { Backend } from '../../renderer/backend/backend.svelte';
import { Changes } from '../../renderer/changes/changes.svelte';
import { AgentForm } from '../../renderer/projects/agent-form.svelte';
import { createWorld, startEngine } from '../support/agent';

export const AUTO = { permissions: { mode: 'auto' } };

/** A new world whose project is open in a page. */
export async function openPage({ prepare, ...options } = {}) {
  const world = await createWorld(options);
  await prepare?.(world);
  const page = new Page(world, await startEngine(world));
  onTestFinished(() => page.close());
  await page.load();
  await page.app.navigator.addProject(world.project);
  await page.shown();
  return page;
}

class Page {
  notified = [];
  #stops = [];
  #connection;
  #events;

  constructor(world, engine) {
    Object.assign(this, { world, engine });
  }

  get session() {
    return this.app.session;
  }

  get draft() {
    return this.app.draftOf(this.session.id);
  }

  get texts() {
    return this.session?.rows.flatMap(({ text }) => text ?? []);
  }

  /** The column of each card, by its title. */
  get columns() {
    const cards = this.app.board.cards.filter(({ isInRace }) => !isInRace);
    return Object.fromEntries(cards.map(({ session, column }) => [session.title, column]));
  }

  /** Starts the page anew, with only what it has stored. */
  async load() {
    this.close();
    this.backend = new Backend((events) => {
      this.#events = events;
      queueMicrotask(() => this.connect());
      return (message) => this.#connection?.receive(structuredClone(message));
    });
    const shell = { notify: (notice) => this.notified.push(notice), onOpen() {} };
    this.desk = new Desk(this.backend, shell, new Layout([{ id: 'changes' }]));
    const app = (this.app = this.desk.local);
    this.effect(() => app.session?.follow());
    this.effect(() => void app.board.cards);
    await expect.poll(() => app.navigator.overview.projects).toBeDefined();
  }

  connect() {
    const events = this.#events;
    const connection = new Connection(this.engine.connect(), (message) => {
      const copy = structuredClone(message);
      setImmediate(() => this.#connection === connection && events.received(copy));
    });
    this.#connection = connection;
    events.opened();
  }

  cut() {
    this.#disconnect();
    this.#events.closed('lost');
  }

  async restartEngine() {
    this.cut();
    await this.engine.close();
    this.engine = await startEngine(this.world);
    this.connect();
  }

  /** Runs as a component's effect would, until the page closes. */
  effect(run) {
    this.#stops.push(
      $effect.root(() => {
        $effect(run);
      }),
    );
  }

  /** Waits until the session on screen has arrived. */
  shown() {
    return expect.poll(() => this.session?.state).toBeDefined();
  }

  call(name, params = {}) {
    return this.backend.call(name, { sessionId: this.session.id, ...params });
  }

  /** Sends a text, and does what it asks of the window if it is a command. */
  async send(text) {
    const result = await this.call('session/send', { text });
    if (result.outcome === 'command') await this.app.perform(result);
  }

  /** Sends a message, and waits until the turn has ended with this answer. */
  async run(text, answer) {
    await this.send(text);
    await expect.poll(() => !this.session.busy && this.texts).toContain(answer);
  }

  /** Does as "New agent" does. `choices` are the form's fields. */
  async startAgent(firstMessage, choices = {}) {
    const { project } = this.app.navigator;
    const form = Object.assign(
      new AgentForm(this.backend, project, this.app.inheritedChoices),
      choices,
    );
    const folder = await form.prepareFolder(firstMessage);
    await this.app.startAgent(project, folder, form.choices, firstMessage);
    await this.shown();
    return this.session.id;
  }

  /** The changes of the session on screen, with the lines of every file as if all were in view. */
  changes() {
    const changes = new Changes(this.backend, this.session.id);
    this.effect(() => changes.follow());
    this.effect(() => changes.files.forEach((file) => void changes.load(file)));
    return changes;
  }

  close() {
    for (const stop of this.#stops.splice(0)) stop();
    this.#disconnect();
  }

  #disconnect() {
    this.#connection?.close();
    this.#connection = undefined;
  }
}
