import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

test('reading commands takes little memory, also once the parser has run hot', () => {
  const source = new URL('../../../main/platform/permissions/shell/parser.ts', import.meta.url);
  const script = `
    const parser = await (await import(${JSON.stringify(source)})).shellParser();
    for (let count = 0; count < 15_000; count++)
      parser.parse("echo 'a 1' | tee -a src/b.ts && for c in d e; do ls $c; done").delete();
    console.log(process.resourceUsage().maxRSS / 1024);`;
  const megabytes = execFileSync(process.execPath, ['--input-type=module', '-e', script]);
  expect(Number(megabytes)).toBeLessThan(250);
});
