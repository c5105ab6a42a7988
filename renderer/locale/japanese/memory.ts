import type { Translation } from '../translation';

export const memory: Translation = {
  memory: {
    title: '記憶',
    scope: 'メモの範囲',
    scopes: {
      project: (count) => `このプロジェクト（${count}）`,
      user: (count) => `すべてのプロジェクト（${count}）`,
    },
    add: 'メモを追加',
    text: 'メモの本文',
    edit: 'メモを編集',
    delete: 'メモを削除',
    deleted: '削除しました:',
    undo: '元に戻す',
    said: (words) => `あなたの発言: ${words}`,
    learned: 'あなたのメッセージから学習',
    more: (count) => `さらに ${count} 件表示`,
    empty: 'メモはまだありません',
    emptyHint: 'メッセージで「覚えておいて」と頼むと、新しいセッションにも引き継がれます。',
    failed: 'メモを読み込めませんでした',
    settings: {
      enabled: '新しいセッションにメモを渡し、覚えるよう頼んだことを保存する',
      tidy: '5 ターンごとに自分のメッセージから学習する',
    },
    folder: 'メモは次の場所にある Markdown ファイルです:',
  },
};
