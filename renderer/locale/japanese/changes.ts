import type { Translation } from '../translation';
import { files, number } from './formats';

export const changes: Translation = {
  changes: {
    files,
    layout: '差分のレイアウト',
    unified: '統合',
    split: '分割',
    foldAll: 'すべてのファイルの折りたたみ／展開',
    none: '変更なし',
    scope: '表示する変更',
    since: (base) => `${base} 以降`,
    scopes: {
      review: '前回のレビュー以降',
      turn: '直前のターン',
      session: 'このセッション',
      uncommitted: '未コミット',
    },
    noneText: {
      base: 'このブランチがベースに加える変更が、随時ここに表示されます。',
      review: '前回のレビューから変更はありません。',
      turn: '最新のターンの変更が、随時ここに表示されます。',
      session: 'このエージェントの変更が、随時ここに表示されます。',
      uncommitted: '最後のコミットとの違いが、随時ここに表示されます。',
    },
    viewed: '確認済み',
    revertFile: (path) => `${path} の変更を取り消す`,
    revertHunk: 'ハンクを取り消す',
    deleting: {
      title: 'このファイルを削除しますか？',
      added: (path) => `${path} は新しいファイルのため、取り消すと削除されます。`,
      renamed: (path, from) => `取り消すと ${path} は編集内容ごと削除され、${from} が戻ります。`,
      remedy: '/redo で戻せます。',
      confirm: 'ファイルを削除',
    },
    outside: (amount, paths) =>
      `このフォルダーの外で ${files(amount)}が変更されました: ${paths.join('、')}` +
      (amount > paths.length ? '、…' : ''),
    undoTurn: '直前のターンを元に戻す',
    failed: '変更を読み込めません',
    notLive: 'フォルダーは監視されていないため、エージェントの操作時にだけ更新されます。',
    omitted: (amount) => `ほか ${files(amount)}は表示されていません。`,
    unchanged: (amount) => `変更のない ${number(amount)} 行`,
    noNewline: 'ファイル末尾に改行がありません',
    cut: (amount) => `… ほか ${number(amount)} 文字`,
    sameLines: '変更された行はありません。',
    renamedFrom: (path) => `${path} から`,
    statuses: { added: '新規', untracked: '新規', deleted: '削除', renamed: '名前変更' },
    opaque: {
      binary: 'バイナリファイルです。',
      huge: '2 MB を超えているため表示できません。',
      repository: '独立したリポジトリです。',
      ignored: 'git が無視するファイルです。内容は「元に戻す」のプレビューで確認できます。',
      withheld: '読み取りルールの対象のため、このファイルはゲストには表示されません。',
      unreadable: 'ファイルを読み込めません。',
      folder: 'フォルダーです。',
      permissions: 'パーミッションだけが変更されました。',
    },
  },
};
