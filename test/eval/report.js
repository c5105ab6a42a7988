// Sums up attempts, for each set of tasks and each harness.
import { SETS } from './tasks.js';

const Z_95 = 1.959964;
const MEANS = {
  requests: 'Requests',
  inputTokens: 'Tokens in',
  cachedTokens: 'Of them cached',
  outputTokens: 'Tokens out',
  calls: 'Calls',
  failedCalls: 'Failed calls',
  approvals: 'Approvals',
  seconds: 'Seconds',
};

const sum = (values) => values.reduce((all, value) => all + value, 0);
const mean = (values) => sum(values) / values.length;

/** The 95% Wilson score interval of a share that was seen among `count`. */
export function wilson(share, count) {
  const weight = Z_95 ** 2 / count;
  const spread = Z_95 * Math.sqrt((share * (1 - share) + weight / 4) / count);
  const bound = (sign) => (share + weight / 2 + sign * spread) / (1 + weight);
  return [Math.max(0, bound(-1)), Math.min(1, bound(1))];
}

/**
 * Counts a repeat of a task only once every harness has had it, so that all rows cover the same work.
 * Repeats of one task are not independent, so the interval takes the number of tasks as its count.
 */
export function summarise(attempts, harnesses) {
  const asked = attempts.filter(({ harness }) => harnesses.includes(harness));
  const rounds = Map.groupBy(asked, ({ task, repeat }) => `${task} ${repeat}`);
  const whole = [...rounds.values()].filter(({ length }) => length === harnesses.length).flat();
  return SETS.flatMap((set) =>
    harnesses.flatMap((harness) => {
      const own = whole.filter((each) => each.set === set && each.harness === harness);
      return own.length > 0 ? { set, harness, ...figuresOf(own) } : [];
    }),
  );
}

function figuresOf(attempts) {
  const tasks = [...Map.groupBy(attempts, ({ task }) => task).values()];
  const success = mean(tasks.map((repeats) => mean(repeats.map(({ passed }) => +passed))));
  const all = (name) => attempts.map((each) => each[name]);
  return {
    tasks: tasks.length,
    attempts: attempts.length,
    passed: sum(all('passed')),
    success,
    interval: wilson(success, tasks.length),
    atLimit: all('ending').filter((ending) => ending === 'time' || ending === 'requests').length,
    uncounted: sum(all('uncounted')),
    means: Object.fromEntries(Object.keys(MEANS).map((name) => [name, mean(all(name))])),
  };
}

/** As Markdown. */
export function tableOf(rows) {
  const percent = (share) => Math.round(share * 100);
  const figure = (value) => value.toLocaleString('en', { maximumFractionDigits: +(value < 100) });
  const cells = [
    ['Tasks', 'Harness', 'Passed', 'Success (95%)', 'At a limit', ...Object.values(MEANS)],
    ...rows.map(({ set, harness, passed, attempts, success, interval, atLimit, means }) => [
      set,
      harness,
      `${passed} of ${attempts}`,
      `${percent(success)}% (${interval.map(percent).join('–')})`,
      `${atLimit}`,
      ...Object.values(means).map(figure),
    ]),
  ];
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const rule = widths.map((width) => '-'.repeat(width));
  const line = (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  const gaps = rows
    .filter(({ uncounted }) => uncounted > 0)
    .map(({ set, harness, uncounted }) => `${harness}, ${set}: ${uncounted}`);
  return [
    ...cells.toSpliced(1, 0, rule).map(line),
    '\nFrom Requests on, figures are means for one attempt.',
    ...(gaps.length > 0
      ? [`Requests whose tokens the server never told: ${gaps.join('; ')}.`]
      : []),
  ].join('\n');
}
