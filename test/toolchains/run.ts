// Takes each project, or those named, through a day's work in both kinds of home. Prints the table.
import { HOMES } from './homes.ts';
import { journey, STEPS } from './journey.ts';
import { JAVASCRIPT } from './projects/javascript.ts';
import { COMPILED } from './projects/compiled.ts';
import { PYTHON } from './projects/python.ts';

const words = process.argv.slice(2).map((word) => word.toLowerCase());
const chosen = (all) => {
  const named = all.filter(({ name }) => words.some((word) => name.toLowerCase().includes(word)));
  return named.length > 0 ? named : all;
};
const PROJECTS = [...JAVASCRIPT, ...PYTHON, ...COMPILED];
const unknown = words.find((word) =>
  [...PROJECTS, ...HOMES].every(({ name }) => !name.toLowerCase().includes(word)),
);
if (unknown) throw new Error(`No project or home is called ${unknown}.`);

const rows = [];
let [passed, failed] = [0, 0];
for (const project of chosen(PROJECTS)) {
  for (const home of chosen(HOMES)) {
    console.error(`${project.name}, in a ${home.name} home`);
    const outcomes = await journey(project, home);
    const cells = STEPS.map((step) => {
      const {
        approvals = 0,
        blocks = 0,
        worked = false,
        said = 'Not reached.',
      } = outcomes[step] ?? {};
      if (worked && approvals + blocks === 0) passed++;
      else {
        failed++;
        console.error(`--- ${step}\n${said.trim().slice(-3000)}\n`);
      }
      return `${approvals} / ${blocks}${worked ? '' : ', failed'}`;
    });
    rows.push([project.name, home.name, ...cells]);
  }
}

const head = ['Project', 'Home', ...STEPS];
const widths = head.map((_, at) => Math.max(...[head, ...rows].map((row) => row[at].length)));
const line = (row) => `| ${row.map((cell, at) => cell.padEnd(widths[at])).join(' | ')} |`;
const table = [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
console.log(`\nApprovals / blocks\n\n${table}\n\n${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
