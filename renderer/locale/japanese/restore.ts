import type { Translation } from '../translation';
import { files, number } from './formats';

export const restore: Translation = {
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
  restore: {
    verbs: { undo: '元に戻す', redo: 'やり直す', rewind: '巻き戻す' },
    rewindHere: 'ここまで巻き戻す',
    fork: 'フォーク',
    stopFirst: '先にエージェントを停止してください',
    part: '戻す対象',
    parts: { both: 'ファイルと会話', files: 'ファイルのみ', conversation: '会話のみ' },
    conversation: (dropped, regained) =>
      [
        dropped > 0 && `会話から ${number(dropped)} 件のメッセージがなくなります。`,
        regained > 0 && `会話に ${number(regained)} 件のメッセージが戻ります。`,
      ]
        .filter(Boolean)
        .join('') || '会話はそのままです。',
    noFiles: 'ファイルの変更はありません。',
    noLines: '表示する行はありません。',
    permissions: ({ from, to }) => `パーミッション ${from} → ${to}`,
    doubtful: 'ほかの人の変更の可能性',
    inDoubt: (amount) =>
      `コマンドの実行中に ${files(amount)}が変更されました。` +
      'コマンドによる変更かもしれませんし、あなたやほかのプログラムによる変更かもしれません。',
    keep: (amount) => `この ${files(amount)}を残す`,
    butKeep: (verb, amount) => `この ${files(amount)}は残して${verb}`,
    all: (verb) => `すべて${verb}`,
    outcomes: {
      restored: '復元',
      merged: '後の編集を残して復元',
      removed: '削除',
      recreated: '再作成',
      left: 'そのまま',
      conflict: '後の編集と重複',
      replaced: '別のものに置き換え済み',
      pruned: 'チェックポイントなし',
    },
    reversible: 'この操作も元に戻せます。',
    allBut: (verb, amount) => `${files(amount)}を除いて${verb}`,
    done: {
      undo: '変更を元に戻しました:',
      redo: '変更をやり直しました:',
      rewind: '巻き戻しました:',
      revert: '変更を取り消しました:',
    },
    files: (named, all) =>
      named.join('、') + (all > named.length ? ` ほか ${all - named.length} 件` : ''),
    takeBack: 'これを取り消す',
    rewound: '会話をここまで巻き戻しました。',
    returned: '巻き戻しを取り消しました。',
  },
};
