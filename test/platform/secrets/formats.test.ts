import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  formatOf,
  registryHosts,
  secretsIn,
  variablesIn,
} from '../../../main/platform/secrets/formats';
import type { Format } from '../../../main/platform/secrets/formats';
import { replaceSpans } from '../../../main/platform/secrets/spans';
import { tokenVariables } from '../../../main/platform/secrets/token-variables';

const GITHUB = `ghp_${'a1'.repeat(18)}`;

// «secret|host» marks what must be found, and nothing else may be.
const SAMPLES: [Format, string][] = [
  ['npm', 'fund=false\n//npm.example.com/:_authToken=«DUMMY:a|npm.example.com»\nsave-exact=true'],
  ['npm', 'registry=https://r.example:8443/\n_auth = "«YTpi|r.example»"\nalways-auth=true'],
  ['npm', '; //old.example/x/:_password=«cGFzcw==|old.example»\n//a.example/:_authToken=${MINE}'],
  ['npm', '"//y.example/:_authToken" "«tok|y.example»"\nproxy=http://me:«p@ss|proxy»@proxy:80'],
  ['yarn', 'npmAuthToken: «top|registry.yarnpkg.com»\nnodeLinker: pnp'],
  [
    'yarn',
    'npmScopes:\n  a:\n    npmAuthToken: "«one|a.example»"\n    npmRegistryServer: https://a.example\n' +
      'npmRegistries:\n  //b.example:\n    npmAuthIdent: «me:two|b.example»\n  //c.example:\n    npmAuthToken: "${T:-}"',
  ],
  [
    'toml',
    '[install.scopes]\na = { token = "«t|a.example»", url = "https://a.example" }\nb = { token = "$B" }',
  ],
  [
    'toml',
    '[registry]\ntoken = "«cio|crates.io»"\n[registries.my]\ntoken = \'«Bearer x|»\'\n[net]\nretry = 2',
  ],
  ['toml', '[pypi-token]\npypi = "«abc|»"\n[http-basic.my]\nusername = "me"\npassword = "«pw|»"'],
  ['toml', 'credentials "app.terraform.io" {\n  token = "«x.y|app.terraform.io»"\n}'],
  [
    'urls',
    '[global]\nindex-url = https://me:«p%40w|pypi.example»@pypi.example/simple\ntimeout = 9',
  ],
  ['urls', 'https://me:«DUMMY:git|example.com»@example.com\nssh://git@example.com/a'],
  ['netrc', 'machine a.example login me password «one|a.example»\ndefault\n  password "«t wo|»"'],
  [
    'json',
    '{"github-oauth": {"github.com": "«t|github.com»"}, "http-basic": {"r.example": {"username": "me", "password": "«p|r.example»"}}}',
  ],
  [
    'maven',
    '<servers><server><id>co</id><username>me</username><password>«p&amp;w|m.example»</password></server>\n' +
      '<server><id>b</id><password>${env.PW}</password><name>Private-Token</name> <value>«gl|»</value></server></servers>\n' +
      '<mirror><id>co</id><url>https://m.example/repo</url></mirror>',
  ],
  ['nuget', '<add key="Username" value="me" /><add key="ClearTextPassword" value="«pw|»" />'],
  [
    'properties',
    'org.gradle.jvmargs=-Xmx2g\nrepoPassword = «a b|»\nsigning.keyId=12\ngpr.key=«k|»\nuseToken=true',
  ],
  [
    'bundler',
    '---\nBUNDLE_PATH: "vendor"\nBUNDLE_GEMS__MY___CO__COM: "me:«pw|gems.my-co.com»"\nBUNDLE_BUILD__PG: "--x"',
  ],
  [
    'git',
    '[http "https://github.com/"]\n\textraheader = AUTHORIZATION: basic «eDp5|github.com»\n[user]\n\tsigningkey = AB',
  ],
  [
    'git',
    `[remote "o"]\n\turl = https://«${GITHUB}|github.com»@github.com/a/b\n\tpushurl = https://org@dev.azure.com/x`,
  ],
  [
    'shell',
    'export NPM_TOKEN="«abc|registry.npmjs.org»"\nexport GH_TOKEN=$(gh auth token)\nunset VAULT_TOKEN PATH\nexport EDITOR=vi',
  ],
  ['shell', 'set -gx HF_TOKEN «abc|huggingface.co»\n{"env": {"ANTHROPIC_API_KEY": "«key|»"}}'],
  ['shell', 'export SSHPASS="«two words|»" A=1\nSSHPASS=\'«$a "b|»\'\nSSHPASS=«a\\ b|» ssh'],
  ['shell', 'alias pull="SSHPASS=«a|» sshpass -e"\nSSHPASS=${SSHPASS:-«b|»}\nSSHPASS="$(pass a)"'],
  [
    'properties',
    'nexusPwd=«1.2|»\ngithubPat=«a|»\nappCompat=new\njsonwebtoken=0.11.5\napitoken=«1a|»',
  ],
  [
    'npm',
    '# Set _authToken in your own ~/.npmrc\n# _authToken is private\n_authToken=${T} # from CI',
  ],
  ['npm', '_authToken=«a|registry.npmjs.org» ; mine\n# _auth «b|registry.npmjs.org»'],
  ['yarn', 'npmAuthToken: "${T:-none}"\nnpmAuthIdent: "«${T:-me:pw}|registry.yarnpkg.com»"'],
];

test.each(SAMPLES)('%s: finds each secret and its host in %j', (format, marked) => {
  for (const sample of [marked, `\ufeff${marked.replaceAll('\n', '\r\n')}\r\n`]) {
    const text = sample.replace(/«(.*?)\|.*?»/g, '$1');
    const found = secretsIn(format, text);
    expect(replaceSpans(text, found, (secret, { host = '' }) => `«${secret}|${host}»`)).toBe(
      sample,
    );
  }
});

test('whatever the text, secrets lie within it, in order and apart', () => {
  const pieces = SAMPLES.flatMap(([, text]) => text.split(/(?=[\s"=<:])/));
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).map((all) => all.join(''));
  const property = fc.property(fc.constantFrom(...SAMPLES), texts, ([format], text) => {
    const found = secretsIn(format, text);
    expect(found.every(({ start, end }) => start < end)).toBe(true);
    expect(replaceSpans(text, found, (secret) => secret)).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('names the variables that a file takes secrets from, and the hosts of registries', () => {
  expect(variablesIn('npm', '//a.example/:_authToken=${MINE}')).toEqual([
    { name: 'MINE', host: 'a.example' },
  ]);
  const [secret] = secretsIn('toml', '[registries.my_co]\ntoken = "x"');
  const hosts = registryHosts('[registries.my_co]\nindex = "sparse+https://c.example/index/"');
  expect(hosts.get(secret?.registry ?? '')).toBe('c.example');
});

test('knows mixed files by name in any folder', () => {
  const names = ['/a/.npmrc', 'C:\\a\\.git\\config', '/a/.git/modules/b/config', '/a/config'];
  expect(names.map(formatOf)).toEqual(['npm', 'git', 'git', undefined]);
});

test("finds well-known tokens among variables, and leaves what a project's tests need", () => {
  const hidden = {
    AWS_SECRET_ACCESS_KEY: '«abc|»',
    GH_TOKEN: '«abc|github.com»',
    CARGO_REGISTRIES_MY_TOKEN: '«abc|»',
    'npm_config_//n.example/:_authToken': '«abc|n.example»',
    BUNDLE_GEMS__EXAMPLE__COM: 'me:«pw|gems.example.com»',
    PIP_INDEX_URL: 'https://me:«pw|p.example»@p.example/simple',
    MY_OWN_NAME: `«${GITHUB}|github.com»`,
  };
  const kept = {
    DATABASE_URL: 'postgres://app:app@localhost/test',
    ...{ PGPASSWORD: 'app', JWT_SECRET: 'abc', STRIPE_KEY: 'sk_test_1', AWS_SESSION_TOKEN: 'test' },
    ...{ TOKENIZERS_PARALLELISM: 'false', BUNDLE_PATH: 'a', UV_INDEX_URL: 'https://p.example' },
  };
  const environment = Object.fromEntries(
    Object.entries({ ...hidden, ...kept }).map(([name, value]) => [
      name,
      value.replace(/«(.*?)\|.*?»/g, '$1'),
    ]),
  );
  const found = [...tokenVariables(environment)].map(([name, secrets]) => [
    name,
    replaceSpans(
      environment[name] ?? '',
      secrets,
      (secret, { host = '' }) => `«${secret}|${host}»`,
    ),
  ]);
  expect(Object.fromEntries(found)).toEqual(hidden);
});

test.each([
  ['toml', '[registry]\ntoken\u00a0= "DUMMY"\n', 'DUMMY'],
  ['bundler', 'BUNDLE_A__TEST\u00a0:\u00a0"me:DUMMY"\n', 'DUMMY'],
  ['netrc', 'machine a.test password\u00a0voilàDUMMY\n', 'voilàDUMMY'],
])('a no-break space in %s lets no secret through, as text or as bytes', (format, text, secret) => {
  for (const read of [(each) => each, (each) => Buffer.from(each).toString('latin1')]) {
    const found = secretsIn(format, read(text));
    expect(found.map(({ start, end }) => read(text).slice(start, end))).toEqual([read(secret)]);
  }
});
