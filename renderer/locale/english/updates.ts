export const updates = {
  update: {
    check: 'Check for updates',
    noAddress: 'This build has no release address. The setting updateUrl gives one.',
    isLatest: 'This is the latest.',
    isOut: (version: string) => `${version} is out.`,
    runCommand: (version: string) => `${version} is out: run coppice update`,
    install: 'Update and restart',
    installVersion: (version: string) => `Update to ${version} and restart`,
    installing: 'Downloading the update…',
    dismiss: 'Skip this version',
  },
};
