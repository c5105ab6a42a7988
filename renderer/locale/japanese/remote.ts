import type { Translation } from '../translation';

export const remote: Translation = {
  machines: {
    title: 'ホストに接続',
    about:
      '自分の ssh を使って、別のマシンでエージェントを動かします。このウィンドウを閉じても動き続けます。',
    address: 'ホスト',
    addressExample: '名前、または user@host:port',
    fromConfig: 'SSH の設定から:',
    command: 'ホスト上のコマンド',
    commandHint: '"coppice" が PATH にない場合のみ。例: ~/coppice/bin/coppice.js',
    editCommand: 'コマンドを変更',
    connect: '接続',
    reconnect: '再接続',
    disconnect: '切断',
    forget: '一覧から削除',
    goOn: 'エージェントは動き続けます',
    stop: '停止…',
    stopEnds: (machine) =>
      `${machine} の Coppice を、エージェントのターンやターミナルごと終了します。セッションは残ります。`,
    stopNow: 'ホストの Coppice を停止',
    logIn: 'ログイン',
    answer: '回答',
    details: '詳細',
    asks: '対応待ち',
    version: (version) => `Coppice ${version}`,
    addProjectOn: (machine) => `${machine} のプロジェクトを追加`,
    states: {
      connecting: '接続中…',
      connected: '接続済み',
      reconnecting: '再接続中…',
      failed: '失敗',
      disconnected: '切断済み',
    },
    banner: {
      connecting: (machine) => `${machine} に接続しています…`,
      lost: (machine) =>
        `${machine} との接続が切れています。エージェントは動き続けます。再接続しています…`,
      asks: (machine) => `${machine} に接続する前に、ssh から質問があります。`,
    },
    notLive: '未接続: 最後に確認した状態です',
    sending: '送信中',
    waitsForLink: '接続待ち',
    noEditor: 'そのファイルは別のマシンにあります。エディターのリモート機能で開いてください。',
    serverThere: (machine) =>
      `${machine} 上にあります。ポートはこのコンピューターに転送されています。`,
  },
};
