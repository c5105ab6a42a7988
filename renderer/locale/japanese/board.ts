import type { Translation } from '../translation';
import { files, roughCost } from './formats';

export const board: Translation = {
  board: {
    answer: '回答する',
    more: 'その他の操作',
    startAnyway: 'セットアップなしで開始',
    notBegun: 'メッセージはまだエージェントに届いていません。',
    begin: '今すぐ開始',
    title: 'ボード',
    project: 'プロジェクト',
    allProjects: 'すべてのプロジェクト',
    race: 'レース…',
    worktrees: 'ワークツリー',
    columns: {
      needs_you: '対応待ち',
      working: '作業中',
      ready: 'レビュー待ち',
      landed: '取り込み済み',
    },
    nobody: {
      needs_you: '対応が必要なものはありません',
      working: '作業中のエージェントはありません',
      ready: 'レビューするものはありません',
      landed: 'まだ何も取り込まれていません',
    },
    emptyTitle: 'エージェントはまだありません',
    emptyText:
      '複数を同時に開始できます。それぞれがワークツリーを持ち、作業が取り込まれるまでここに表示されます。',
    continueAll: 'すべて続行',
    continue: '続行',
    landAll: 'すべて取り込む',
    review: 'レビュー',
    readPlan: '計画を読む',
    moreAnswers: 'その他…',
    dismiss: 'ボードから外す',
    onMachine: (what, machine) => `${what} · ${machine}`,
    inFolder: (project) => `${project} 内`,
    setUpFailed: 'ワークツリーのセットアップに失敗',
    unchanged: '変更なし',
    files,
    waiting: (time) => `${time}待機`,
    cost: roughCost,
    elapsed(seconds) {
      if (seconds < 60) return `${seconds} 秒`;
      const minutes = Math.floor(seconds / 60);
      return minutes < 60 ? `${minutes} 分` : `${Math.floor(minutes / 60)} 時間 ${minutes % 60} 分`;
    },
    total: (all, working) => `エージェント ${all} 件 · 作業中 ${working} 件`,
    failedFor: (title, problem) => `${title}: ${problem}`,
  },
};
