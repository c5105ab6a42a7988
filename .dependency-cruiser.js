const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    forbid('no-unresolved', {}, { couldNotResolve: true }),
    forbid('core-stands-alone', { path: '^main/core/' }, { path: '^main/(?!core/)' }),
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
    forbid('language-stands-alone', { path: '^language/' }, { pathNot: '^language/' }),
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
