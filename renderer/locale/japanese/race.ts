import type { Translation } from '../translation';
import { files } from './formats';

export const race: Translation = {
  race: {
    title: 'レース',
    explanation: '各試行に同じタスクと専用のワークツリーを与え、チェックで順位を付けます。',
    noCheck:
      'チェックが未設定のため、差分と費用だけで順位を付けます。「ワークツリー」で設定できます。',
    firstMessage: 'タスク',
    attempt: (place) => `試行 ${place}`,
    addAttempt: '試行を追加',
    dropAttempt: (place) => `試行 ${place} を削除`,
    mode: 'モード',
    usualMode: '設定に従う',
    base: 'ベースブランチ',
    start: 'レースを開始',
    of: (attempts) => `${attempts} 件のレース`,
    compare: '比較',
    open: '開く',
    choose: 'これを取り込み、残りをアーカイブ',
    views: { changes: '変更', pages: '実行中のページ' },
    archiveAll: 'すべてアーカイブ',
    notStarted: '開始されませんでした',
    flags: { changed_nothing: '変更なし', touched_tests: 'テストを変更' },
    files,
  },
};
