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
    withheld:
      'プログラムが質問している可能性があるため、メッセージは待機中です。質問があれば先に答えてください。',
    typeNow: '今すぐ入力',
    drop: '破棄',
    waits: '次に止まったときに入力されます:',
    message: '入力するメッセージ',
  },
  agents: {
    agent: 'エージェント',
    own: 'Coppice',
    lacks: { adapter: 'アダプターが必要', missing: '未インストール' },
    runs: (name: string) => `エージェント ${name} を選ぶと、サンドボックスなしでこれを実行します`,
    ownModel: 'エージェントの既定',
    another: '別のエージェント',
    found: 'お持ちのエージェントも使えます:',
    ofAttempt: (number: number) => `試行 ${number} のエージェント`,
    options: 'オプション',
    optionsOf: (agent: string) => `${agent} のオプション`,
    current: '現在',
    queues: '次のターンへのメッセージを追加… / コマンド @ ファイル',
    noSandbox: 'サンドボックス外',
    unconfined:
      '別のエージェントは Coppice のサンドボックスの外で動きます。確認してきた操作にはルールが答えますが、確認なしの読み取りや操作にはルールもサンドボックスも及びません。',
    needsAdapter: (agent: string, adapter: string) =>
      `${agent} はインストール済みですが、npm のアダプター ${adapter} が必要です。`,
    fetch: 'アダプターを取得',
    fetching: (packages: number) => `${packages} パッケージを取得済み`,
    toTerminal: 'ターミナルに入力',
    again: '再試行',
    waitsForTrust: (agent: string) =>
      `このプロジェクトには ${agent} が実行するフック、サーバー、設定があります。信頼すると起動します。`,
    review: '内容を確認…',
    wouldUse: (agent: string, name: string) => `${agent} がサンドボックスなしで ${name} を使います`,
    trustMeaning: (agent: string) =>
      `信頼しない限り ${agent} はここで起動しません。内容が変わると再び確認します。`,
    handOver: '別のエージェントで続ける',
    handOverMeaning: '同じフォルダーで、この要約から始めます。今の会話はそのまま残ります。',
    summary: '要約',
    next: '次にしてほしいこと（省略可）',
    goOn: '引き継ぐ',
  },
};
