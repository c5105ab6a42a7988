// Adds to a folder of installers what a release address also holds: `release.json` and checksums.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail } from './setup.js';

const folder = process.argv[2] ?? fail('Name the folder that holds the release.');
const digest = (name, algorithm, encoding) =>
  createHash(algorithm)
    .update(readFileSync(join(folder, name)))
    .digest(encoding);

const found = readdirSync(folder).map((name) => /^coppice-(.+)\.tgz$/.exec(name));
const [file, version] = found.find(Boolean) ?? fail(`${folder} lacks the tarball of "npm pack".`);
const tarball = { file, integrity: `sha512-${digest(file, 'sha512', 'base64')}` };
writeFileSync(join(folder, 'release.json'), `${JSON.stringify({ version, tarball }, null, 2)}\n`);

const names = readdirSync(folder).filter((name) => name !== 'SHA256SUMS');
const sums = names.sort().map((name) => `${digest(name, 'sha256', 'hex')}  ${name}\n`);
writeFileSync(join(folder, 'SHA256SUMS'), sums.join(''));
