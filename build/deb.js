#!/usr/bin/env node
// Makes the .deb with Debian's own `dpkg-deb`. electron-builder calls this in place of `fpm`, which
// it would download with a Ruby of its own, so it takes the arguments of `fpm`.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

const TEXTS = `architecture after-install after-remove description version package name maintainer
  vendor url category license deb-priority deb-compression`.split(/\s+/);
const { values: given, positionals: files } = parseArgs({
  allowPositionals: true,
  options: {
    ...Object.fromEntries(TEXTS.map((name) => [name, { type: 'string' }])),
    source: { type: 'string', short: 's' },
    target: { type: 'string', short: 't' },
    force: { type: 'boolean' },
    depends: { type: 'string', short: 'd', multiple: true },
    'deb-recommends': { type: 'string', multiple: true },
  },
});
const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' });

function control(tree) {
  const fields = {
    Package: given.name,
    Version: given.version,
    Architecture: given.architecture,
    Maintainer: given.maintainer,
    'Installed-Size': parseInt(run('du', '-sk', tree)),
    Depends: given.depends?.join(', '),
    Recommends: given['deb-recommends']?.join(', '),
    Section: given.category,
    Priority: given['deb-priority'],
    Homepage: URL.canParse(given.url) && given.url,
    Description: given.description.trim(),
  };
  return Object.entries(fields)
    .map(([name, value]) => (value ? `${name}: ${value}\n` : ''))
    .join('');
}

const tree = mkdtempSync(join(tmpdir(), 'coppice-deb-'));
try {
  for (const [, from, to] of files.map((pair) => /^(.*)=(\/.*)$/s.exec(pair)))
    cpSync(from, join(tree, to), { recursive: true, verbatimSymlinks: true });
  mkdirSync(join(tree, 'DEBIAN'));
  writeFileSync(join(tree, 'DEBIAN', 'control'), control(tree));
  const scripts = { postinst: given['after-install'], postrm: given['after-remove'] };
  for (const [name, file] of Object.entries(scripts)) {
    cpSync(file, join(tree, 'DEBIAN', name));
    run('chmod', '+x', join(tree, 'DEBIAN', name));
  }
  // Every user must be able to run it, whatever the umask of the one who built it.
  run('chmod', '-R', 'u+w,go-w,a+rX', tree);
  const compression = { gz: 'gzip', zst: 'zstd' }[given['deb-compression']] ?? 'xz';
  run('dpkg-deb', '--root-owner-group', `-Z${compression}`, '--build', tree, given.package);
} finally {
  rmSync(tree, { recursive: true, force: true });
}
