import type { Workspace } from '../../engine/workspace/workspace';
import { loadConfiguration } from '../../platform/config/configuration';
import { rulesOf, type Rule } from '../../platform/permissions/rules';

/**
 * The rules as the settings files have them. A workspace keeps those of its latest turn, and what the
 * owner has denied since must not stay open to guests until the next.
 */
export class SavedRules {
  #readings = new WeakMap<Workspace, { rules: Promise<Rule[]>; isOver: boolean }>();

  of(workspace: Workspace): Promise<Rule[]> {
    return this.#readings.get(workspace)?.rules ?? this.reread(workspace);
  }

  /** Guests who ask at the same time share one reading. */
  reread(workspace: Workspace): Promise<Rule[]> {
    const last = this.#readings.get(workspace);
    if (last && !last.isOver) return last.rules;
    const rules = read(workspace)
      // A file that is broken takes no rule away.
      .catch(() => last?.rules ?? [])
      .finally(() => (reading.isOver = true));
    const reading = { rules, isOver: false };
    this.#readings.set(workspace, reading);
    return rules;
  }

  forget(): void {
    this.#readings = new WeakMap();
  }
}

async function read({ engine, projectId: id, cwd }: Workspace): Promise<Rule[]> {
  const { home, environment, trustedForNow } = engine;
  const project = { id, cwd, trustedForNow: trustedForNow.has(id) };
  const { layers } = await loadConfiguration(home, environment, project);
  return layers.flatMap(({ file, settings }) => rulesOf(settings.permissions, file));
}
