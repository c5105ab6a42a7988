import type { Translation } from '../translation';
import { files, number } from './formats';

export const undo: Translation = {
  restore: {
    verbs: { undo: '元に戻す', redo: 'やり直す', rewind: '巻き戻す' },
    rewindHere: 'ここまで巻き戻す',
    fork: 'フォーク',
    rewindLast: '最後に送ったメッセージまで巻き戻す',
    forkAll: 'この会話をフォーク',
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
