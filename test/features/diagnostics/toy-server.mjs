// A language server for a toy language. `def X` declares X, `use X` needs it in some file, a line
// with BROKEN is an error, `peek FILE` quotes that file, and `touch FILE` tries to write it.
// Arguments: `pull`, `mute`, `noise`, and `gate=FILE`, until which exists it reports nothing.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createMessageConnection } from 'vscode-languageserver-protocol/node';

const has = (word) => process.argv.includes(word);
const gate = process.argv.find((each) => each.startsWith('gate='))?.slice(5);
const rpc = createMessageConnection(process.stdin, process.stdout);
const open = new Map();
/** As real servers do, it reads a file that is not open once, and again only when it is told to. */
const onDisk = new Map();
let root;

function load(uri) {
  try {
    onDisk.set(uri, readFileSync(fileURLToPath(uri), 'utf8'));
  } catch {
    onDisk.delete(uri);
  }
}

const textOf = (uri) => open.get(uri)?.text ?? onDisk.get(uri) ?? '';
const rangeOf = (line, text) => ({
  start: { line, character: 0 },
  end: { line, character: text.length },
});
const linesOf = (uri) =>
  textOf(uri)
    .split(/\r?\n/)
    .map((text, line) => ({ uri, text, range: rangeOf(line, text) }));
const everyLine = () => [...new Set([...onDisk.keys(), ...open.keys()])].flatMap(linesOf);
const linesLike = (pattern) => everyLine().filter(({ text }) => pattern.test(text));

function messageFor(text) {
  const [verb, name] = text.split(' ');
  if (verb === 'CRASH') {
    console.error('Error: out of toys');
    process.exit(3);
  }
  if (verb === 'use' && linesLike(new RegExp(`^def ${name}$`)).length === 0) return `No ${name}`;
  if (verb === 'peek') {
    const uri = pathToFileURL(join(root, name)).href;
    load(uri);
    return `It says <${textOf(uri).trim()}>`;
  }
  if (verb === 'touch') {
    try {
      writeFileSync(join(root, name), '');
    } catch ({ code }) {
      return code;
    }
  }
  return text.includes('BROKEN') ? `Bad ${text}` : undefined;
}

const diagnosticsOf = (uri) =>
  linesOf(uri).flatMap(({ text, range }) => {
    const message = text === 'DUBIOUS' ? 'Dubious' : messageFor(text);
    return message ? { range, message, severity: text === 'DUBIOUS' ? 2 : 1 } : [];
  });

async function untilOpen() {
  while (gate && !existsSync(gate)) await sleep(20);
}

function publish() {
  for (const [uri, { version }] of has('pull') ? [] : open) {
    const diagnostics = diagnosticsOf(uri);

    void rpc.sendNotification('textDocument/publishDiagnostics', { uri, version, diagnostics });
  }
}

function wordAt({ textDocument, position }) {
  return /^\w*/.exec(linesOf(textDocument.uri)[position.line].text.slice(position.character))[0];
}

rpc.onRequest('initialize', async ({ rootUri }) => {
  if (has('mute')) await new Promise(() => setInterval(() => {}, 1000));
  if (has('noise')) process.stdout.write('Welcome!\r\n\r\n');
  await untilOpen();
  root = fileURLToPath(rootUri);
  for (const name of readdirSync(root))
    if (name.endsWith('.toy')) load(pathToFileURL(join(root, name)).href);
  return { capabilities: { textDocumentSync: 1, ...(has('pull') && { diagnosticProvider: {} }) } };
});
rpc.onNotification('textDocument/didOpen', ({ textDocument }) => {
  open.set(textDocument.uri, textDocument);
  publish();
});
rpc.onNotification('textDocument/didChange', ({ textDocument, contentChanges }) => {
  open.set(textDocument.uri, { ...textDocument, text: contentChanges[0].text });
  publish();
});
rpc.onNotification('textDocument/didClose', ({ textDocument }) => open.delete(textDocument.uri));
rpc.onNotification('workspace/didChangeWatchedFiles', ({ changes }) => {
  for (const { uri } of changes) load(uri);
  publish();
});
rpc.onRequest('textDocument/diagnostic', ({ textDocument }) => ({
  kind: 'full',
  items: diagnosticsOf(textDocument.uri),
}));
rpc.onRequest('textDocument/definition', (at) => linesLike(new RegExp(`^def ${wordAt(at)}$`)));
rpc.onRequest('textDocument/references', (at) => linesLike(new RegExp(` ${wordAt(at)}$`)));
rpc.onRequest('textDocument/hover', (at) => ({ contents: `toy ${wordAt(at)}` }));
rpc.onRequest('textDocument/documentSymbol', ({ textDocument }) =>
  linesOf(textDocument.uri)
    .filter(({ text }) => text.startsWith('def '))
    .map(({ text, ...location }) => ({ name: text.slice(4), kind: 12, location })),
);
rpc.onRequest('shutdown', () => null);
rpc.onNotification('exit', () => process.exit(0));
rpc.listen();
