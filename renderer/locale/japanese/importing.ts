import type { Translation } from '../translation';

export const importing: Translation = {
  importing: {
    title: '他のエージェントから取り込む',
    looking: '他のエージェントのデータを調べています…',
    nothing: '取り込むものはありません',
    lookedFor:
      'Claude Code、Codex、Claude Desktop、Cursor の MCP サーバー、プロジェクト内の Conductor のスクリプト、Claude Code と Codex のセッションを探しました。',
    lead: 'Coppice に取り込むものを選んでください。他のエージェントのファイルは変更されません。',
    done: '完了しました。取り込んだセッションは各プロジェクトに表示され、検索ではすべてのプロジェクトから見つかります。',
    inPlace:
      'Claude Code のルール、フック、コマンド、指示は取り込み不要です。元の場所から読み込まれます。',
    later: 'あとでコマンドパレットから実行できます。',
    notNow: 'あとで',
    take: '取り込む',
    working: '取り込み中…',
    kinds: { server: 'MCP サーバー', script: 'ワークツリーのスクリプト', sessions: 'セッション' },
    states: { imported: '取り込み済み', present: '既にあります', left_out: '対象外' },
    sessions: (amount) => `${amount.toLocaleString('ja')} 件のセッション`,
  },
};
