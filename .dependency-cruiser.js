const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

/** From the bottom up. Each imports only those before it. */
const LAYERS = [
  'core',
  'platform',
  'providers',
  'engine',
  'agents',
  'features',
  'contracts',
  'contract',
  'compose',
  'hosts',
];
/** The guests' allow-lists are one table for the whole contract. */
const GUEST_TABLES = '^main/features/sharing/(reach|guest-(client|commands|topics))\\.ts$';

export default {
  forbidden: [
    // test/architecture.test.ts limits the circles that type imports close.
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    forbid('no-circles-in-the-page', { path: '^(renderer|preload)/' }, { circular: true }),
    ...LAYERS.slice(0, -1).map((layer, index) =>
      forbid(
        `${layer}-imports-only-lower-layers`,
        { path: `^main/${layer}[/.]`, pathNot: GUEST_TABLES },
        { path: `^main/(${LAYERS.slice(index + 1).join('|')})[/.]` },
      ),
    ),
    forbid(
      'guest-tables-know-only-the-contract',
      { path: GUEST_TABLES },
      { path: '^main/(compose|hosts)' },
    ),
    forbid(
      'features-meet-at-their-index',
      { path: '^main/features/([^/]+)/' },
      {
        path: '^main/features/',
        pathNot: ['^main/features/$1/', '^main/features/[^/]+/(index|contract)\\.ts$'],
      },
    ),
    forbid(
      'features-see-the-narrow-session',
      { path: '^main/(features|agents|hosts)/' },
      { path: '^main/engine/session/(agent-session|live-sessions|runner)\\.ts$' },
    ),
    forbid(
      'only-compose-names-plugins',
      { path: '^main/(?!plugins/|compose\\.ts)' },
      { path: '^main/plugins/' },
    ),
    forbid('no-unresolved', {}, { couldNotResolve: true }),
    forbid(
      'core-touches-nothing',
      { path: '^main/core/' },
      { dependencyTypes: ['core'], pathNot: '^(node:)?crypto$' },
    ),
    forbid('nothing-uses-hosts', { path: '^(?!main/hosts/)' }, { path: '^main/hosts/' }),
    forbid(
      'plugins-use-only-the-public-api',
      { path: '^main/plugins/([^/]+)/' },
      { path: '^main/', pathNot: ['^main/core/(plugin\\.ts$|text/)', '^main/plugins/$1/'] },
    ),
    forbid(
      'electron-only-in-the-desktop-host',
      { pathNot: '^(main/hosts/desktop|preload)/' },
      { path: '^node_modules/electron(-store)?/' },
    ),
    forbid(
      'the-page-knows-only-the-contract',
      { path: '^(renderer|preload)/' },
      { path: '^main/', pathNot: '^main/contract\\.ts$' },
    ),
    forbid(
      'the-page-takes-only-types',
      { path: '^(renderer|preload)/' },
      { path: '^main/', dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'language-stands-alone',
      { path: '^language/' },
      { pathNot: '^(language|node_modules)/' },
    ),
    forbid('no-node-in-the-page', { path: '^renderer/' }, { dependencyTypes: ['core'] }),
    forbid('the-engine-knows-no-page', { path: '^main/' }, { path: '^(renderer|preload)/' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'svelte', 'node', 'default'],
      mainFields: ['main', 'types'],
    },
  },
};
