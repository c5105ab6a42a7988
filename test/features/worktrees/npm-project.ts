// A project whose one package npm installs from a folder, without a network.
const TINY = { tiny: 'file:vendor/tiny' };

function manifests(dependencies = TINY, scripts = {}) {
  const links = Object.entries(dependencies).flatMap(([name, place]) => [
    [`node_modules/${name}`, { resolved: place.slice('file:'.length), link: true }],
    [place.slice('file:'.length), { version: '1.0.0' }],
  ]);
  const packages = { '': { name: 'app', dependencies }, ...Object.fromEntries(links) };
  return {
    'package.json': JSON.stringify({ name: 'app', scripts, dependencies }),
    'package-lock.json': JSON.stringify({ name: 'app', lockfileVersion: 3, packages }),
  };
}

const vendored = (name) => ({
  [`vendor/${name}/package.json`]: JSON.stringify({ name, version: '1.0.0' }),
  [`vendor/${name}/index.js`]: '',
});

export const npmProject = (scripts = {}) => ({
  ...manifests(TINY, scripts),
  ...vendored('tiny'),
  '.npmrc': 'offline=true\naudit=false\nfund=false\nupdate-notifier=false\n',
});

export const WITH_SECOND = {
  ...manifests({ ...TINY, second: 'file:vendor/second' }),
  ...vendored('second'),
};
