import type { Translation } from '../translation';

export const agents: Translation = {
  terminalAgent: {
    command: 'コマンド…',
    commandHint: '任意のエージェントをターミナルで',
    commandLabel: 'コマンド',
    inTerminal: 'ターミナルで実行',
    unguarded: 'そのまま実行されます。Coppice のサンドボックスとルールは適用されません。',
    start: '起動',
    startAgain: 'もう一度起動',
    stopHint: 'プログラムと、それが起動したものをすべて終了します',
    notRunning: 'プログラムは実行されていません',
    starting: '起動しています…',
    ended: 'プログラムは終了しました。',
    waits: '次に止まったときに入力されます:',
    message: '入力するメッセージ',
  },
  agents: {
    agent: 'エージェント',
    own: 'Coppice',
    lacks: { adapter: 'アダプターが必要', missing: '未インストール' },
    runs: (name: string) => `エージェント ${name} を選ぶと、サンドボックスなしでこれを実行します`,
    ownModel: 'エージェント側の設定',
  },
};
