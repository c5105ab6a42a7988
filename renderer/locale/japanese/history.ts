import type { Translation } from '../translation';
import { number } from './formats';

export const history: Translation = {
  history: {
    keys: { find: 'この会話内を検索', search: 'すべてのセッションを検索' },
    archived: 'アーカイブ済み',
    resume: 'セッションを再開',
    archiveOf: (amount) => `アーカイブ済み ${number(amount)} 件`,
    notStarted: 'このセッションは、メッセージを送るまで保存されません。',
    menu: {
      label: 'セッションの操作',
      find: '検索…',
      rename: '名前を変更…',
      archive: 'アーカイブ',
      unarchive: 'アーカイブを解除',
      export: 'Markdown でエクスポート',
      delete: '削除…',
    },
    rename: {
      title: 'セッションの名前を変更',
      field: 'タイトル',
      hint: '空にすると、最初のメッセージからタイトルを付けます。',
      suggest: 'モデルに任せる',
      suggesting: '問い合わせ中…',
    },
    deletion: {
      title: 'セッションを削除',
      question: (title, size) => `「${title}」と保存された出力（${size}）を完全に削除します。`,
      files: 'ファイルはそのまま残りますが、このセッションによる変更は元に戻せなくなります。',
      worktree: (name) =>
        `ワークツリー ${name} は残ります。/worktree remove ${name} で削除できます。`,
      worktreeWithWork: (name) =>
        `ワークツリー ${name} は、取り込まれていない作業とともに残ります。/worktree enter ${name} で続けられます。`,
      size: (bytes) =>
        bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${number(Math.round(bytes / 1e6))} MB`,
      archive: '代わりにアーカイブ',
      confirm: '削除',
    },
    search: {
      field: '検索する語',
      scope: '対象のセッション',
      scopes: { all: 'すべて', project: 'このプロジェクト', archived: 'アーカイブ済み' },
      results: 'セッション',
      searching: '検索中…',
      found: (amount) => `${number(amount)} 件のセッション`,
      nothing: 'それらの語を含むセッションはありません。',
      none: 'セッションはありません。',
      more: 'さらに表示',
      rows: (amount) => `${number(amount)} か所`,
      sources: {
        user: 'あなた',
        assistant: 'エージェント',
        thinking: '思考',
        tool: 'ツール',
        output: '保存された出力',
        summary: '要約',
        notice: 'お知らせ',
      },
    },
    find: {
      place: (place, total, hasMore) => `${number(place)} / ${number(total)}${hasMore ? '+' : ''}`,
      none: '一致なし',
      previous: '前の一致',
      next: '次の一致',
      close: '検索を閉じる',
    },
  },
};
