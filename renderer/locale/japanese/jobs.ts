import type { Translation } from '../translation';

export const jobs: Translation = {
  jobs: {
    title: 'バックグラウンドジョブ',
    tab: (id, command) => `ジョブ ${id}: ${command}`,
    close: (id) => `ジョブ ${id} を閉じる`,
    closeEnded: '終了したジョブを閉じる',
    stop: '停止',
    stopping: '停止中…',
    stopJob: (id) => `ジョブ ${id} を停止`,
    output: (id) => `ジョブ ${id} の出力`,
    running: '実行中',
    exited: (status) => (status === 0 ? '完了' : `終了ステータス ${status}`),
    signalled: (signal) => `${signal} で終了`,
    ends: {
      failed: '実行できませんでした',
      lost: 'クラッシュまたは再起動で中断',
      closed: 'Coppice の終了時に停止',
      user: 'あなたが停止',
      agent: 'エージェントが停止',
      worktree: 'ワークツリーとともに停止',
      system: 'Coppice の外から停止',
      unguarded: '停止: 保護されたファイルが置き換えられました',
    },
    hours: (hours, minutes) => `${hours} 時間 ${minutes} 分`,
    kept: 'Coppice の終了後も継続',
    portTaken: (port) => `（${port} は使用中でした）`,
    sandbox: { inside: 'サンドボックス内', outside: 'サンドボックスの外' },
    silent: '出力なし',
    cut: '以前の出力は表示されていません。',
    failed: '出力を表示できません',
  },
};
