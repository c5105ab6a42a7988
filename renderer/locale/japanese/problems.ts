import type { Translation } from '../translation';

export const problems: Translation = {
  problems: {
    title: '問題',
    counts: (errors, warnings) => `エラー ${errors} 件、警告 ${warnings} 件`,
    severities: { error: 'エラー', warning: '警告' },
    busy: '検査中…',
    checkAll: 'すべてのファイルを検査',
    checked: (checked, left) => `${checked} ファイルを検査${left > 0 ? `、${left} は未検査` : ''}`,
    none: '問題は見つかりませんでした',
    unchecked: 'まだ何も検査していません',
    scope:
      '言語サーバーは、変更されたファイルや開かれたファイルと、それを使うファイルを検査します。',
    noServer:
      'ここのファイルを検査できる言語サーバーがありません。設定 "languageServers" で追加できます。',
    omitted: (amount) => `ほかに ${amount} 件の問題があります。`,
    quoteAll: 'すべての問題をメッセージに入れる',
    quoteFile: (path) => `${path} の問題をメッセージに入れる`,
    quoted: (some, all) => (some < all ? `${all} 件中 ${some} 件の問題:` : '問題:'),
    states: {
      works: '検査中',
      ready: '準備完了',
      rests: '休止中',
      missing: '未インストール',
      untrusted: '信頼待ち',
      failed: '失敗',
    },
    saveFirst: '定義へ移動するには、ファイルを保存してください。',
    noDefinition: '定義が見つかりませんでした。',
    runs: (name) => `言語サーバー ${name} を起動します（サンドボックスがあればその中で）:`,
  },
};
