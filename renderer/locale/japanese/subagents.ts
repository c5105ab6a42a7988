import type { Translation } from '../translation';
import { number } from './formats';

export const subagents: Translation = {
  subagents: {
    title: 'サブエージェント',
    running: '作業中のサブエージェント',
    name: (agent, place) => (place === null ? agent : `タスク ${place} · ${agent}`),
    statuses: {
      waiting: '順番待ち',
      running: '作業中',
      done: '完了',
      failed: '失敗',
      stopped: '停止',
      interrupted: '中断',
    },
    inBackground: 'バックグラウンド',
    needsYou: '対応待ち',
    steps: (steps) => `${number(steps)} ステップ`,
    latestSteps: '最近のステップ',
    open: '記録を開く',
    report: '報告',
    toBackground: 'バックグラウンドで実行',
    stop: 'タスクを停止',
    review: 'レビュー',
    kept: (branch) => `作業内容はワークツリー（${branch}）にあります。`,
    message: 'タスクへのメッセージ',
    tell: '指示を送る…',
    resume: 'メッセージを送ると続行します…',
    send: '送信',
  },
};
