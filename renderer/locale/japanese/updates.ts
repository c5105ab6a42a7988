import type { Translation } from '../translation';

export const updates: Translation = {
  update: {
    check: '更新を確認',
    noAddress: 'このビルドにはリリースのアドレスがありません。設定 updateUrl で指定できます。',
    isLatest: '最新版です。',
    isOut: (version) => `${version} が公開されています。`,
    runCommand: (version) => `${version} が公開されています: coppice update を実行`,
    install: '更新して再起動',
    installVersion: (version) => `${version} に更新して再起動`,
    installing: '更新をダウンロード中…',
    dismiss: 'このバージョンをスキップ',
  },
};
