// A whole run, kept in one folder so that it can be taken up again.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { attempt } from './attempt.js';
import { summarise, tableOf } from './report.js';
import { writeFiles } from './tasks.js';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/**
 * Makes the attempts that `folder` lacks, and returns the report. `versions` names the harnesses.
 * They take turns at each task, so that a run that is cut off is still a comparison.
 */
export async function evaluate({ folder, tasks, versions, repeats, upstream, limits, tell }) {
  const conditions = { model: upstream.model, api: upstream.api, limits };
  requireSameConditions(folder, conditions);
  const harnesses = Object.keys(versions);
  const planned = Array.from({ length: repeats }, (_, index) => index + 1).flatMap((repeat) =>
    tasks.flatMap((task) =>
      harnesses.map((harness) => {
        const place = join(folder, harness, `${task.name}-${repeat}`);
        return { harness, task, repeat, place, result: join(place, 'result.json') };
      }),
    ),
  );
  const report = () => {
    const attempts = planned
      .map(({ result }) => result)
      .filter(existsSync)
      .map(readJson);
    const summary = summarise(attempts, harnesses);
    const table = `${headingOf(conditions, attempts)}\n\n${tableOf(summary)}\n`;
    save(folder, 'report.json', { ...conditions, summary, attempts });
    writeFiles(folder, { 'report.md': table });
    return { summary, attempts, table };
  };

  for (const [index, { harness, task, repeat, place, result }] of planned.entries()) {
    if (existsSync(result)) continue;
    const outcome = await attempt({ harness, task, upstream, limits, folder: place });
    const { name, set, language, difficulty } = task;
    const about = { harness, version: versions[harness], task: name, set, language, difficulty };
    save(place, 'result.json', { ...about, repeat, ...outcome });
    report();
    const { passed, ending, requests, seconds } = outcome;
    const how = `${passed ? 'passed' : 'failed'} (${ending}, ${requests} requests, ${seconds} s)`;
    tell(`${index + 1}/${planned.length} ${name}, ${harness}: ${how}`);
  }
  return report();
}

function headingOf({ model, limits: { window, requests, replyTokens, seconds } }, attempts) {
  const versions = new Set(attempts.map(({ harness, version }) => `${harness} ${version}`));
  const limits = `${requests} requests, ${replyTokens} tokens a reply and ${seconds} s`;
  return `${model}, with a window of ${window} and at most ${limits}.\n${[...versions].join(', ')}.`;
}

function requireSameConditions(folder, conditions) {
  const file = join(folder, 'conditions.json');
  mkdirSync(folder, { recursive: true });
  if (readdirSync(folder).length === 0) return save(folder, 'conditions.json', conditions);
  if (!existsSync(file)) throw new Error(`${folder} holds other files. Name another with --out.`);
  const earlier = readJson(file);
  if (isDeepStrictEqual(earlier, conditions)) return;
  const both = `It had ${JSON.stringify(earlier)},\nand this has ${JSON.stringify(conditions)}.`;
  throw new Error(`The run in ${folder} cannot go on with another model or other limits.\n${both}`);
}

/** Whole or not at all, whenever the run is cut off. */
function save(folder, name, value) {
  writeFiles(folder, { [`${name}.part`]: `${JSON.stringify(value, null, 2)}\n` });
  renameSync(join(folder, `${name}.part`), join(folder, name));
}
