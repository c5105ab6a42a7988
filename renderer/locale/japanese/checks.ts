import type { Translation } from '../translation';

export const checks: Translation = {
  checks: {
    title: 'チェック',
    run: 'チェックを実行',
    stop: '停止',
    states: {
      waiting: 'チェック待ち',
      running: 'チェック中…',
      passed: 'チェック成功',
      failed: 'チェック失敗',
      unprepared: 'セットアップ不足でチェック不可',
      stale: 'チェック後に変更あり',
    },
    took: (duration, when) => `所要 ${duration}、${when}`,
    output: 'チェックの出力',
    printed: '出力',
    silent: '出力はありませんでした。',
    unset: 'チェックが設定されていません',
    unsetText: 'プロジェクトのテストなど、作業に問題がなければ成功するコマンドです。',
    command: 'チェックのコマンド',
    saveAndRun: '保存して実行',
  },
};
