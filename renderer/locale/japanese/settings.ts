import type { Translation } from '../translation';

export const settings: Translation = {
  settings: {
    title: '設定',
    pages: {
      providers: 'プロバイダーとキー',
      models: 'モデル',
      permissions: '権限',
      worktrees: 'ワークツリー',
      extensions: '拡張機能',
      appearance: '外観',
      general: '一般',
    },
    scope: '適用範囲',
    allProjects: 'すべてのプロジェクト',
    only: (project) => `${project} のみ`,
    editFile: 'config.json を編集',
    unreadable: '設定を読み込めません',
    inherited: (value) => (value ? `既定（${value}）` : '既定'),
    alsoInForce: (values) => `ほかに有効なもの: ${values}`,
    fields: {
      model: ['モデル', '新しいエージェント用。既定では最初に使えるものです。'],
      thinking: ['思考の深さ', 'モデルが応答の前にどれだけ考えるか。'],
      judgeModel: [
        '判定モデル',
        'agent モードで許可か確認かを決めます。既定ではエージェントのモデルです。',
      ],
      maxTurns: ['1 ターンのリクエスト数', '達すると続行するか確認します。0 で無制限です。'],
      maxRetries: ['再試行', '一時的に失敗したリクエストをやり直す回数。'],
      'budget.perRun': ['1 回の実行の予算', 'この額（米ドル）でエージェントが一時停止します。'],
      'budget.perDay': ['1 日の予算', 'この額（米ドル）ですべてのエージェントが一時停止します。'],
      'subagents.maxParallel': [
        '同時に動くサブエージェント',
        'エージェントごとの数。超えた分は順番を待ちます。',
      ],
      'subagents.background': [
        'バックグラウンドのサブエージェント',
        '長いタスクの間もエージェントが先へ進めます。',
      ],
      'permissions.mode': ['モード', '新しいエージェントが確認なしで行うこと。'],
      'permissions.allow': ['許可', '1 行に 1 つのルール。例: bash(npm test*)'],
      'permissions.ask': ['常に確認', '例: bash(git push*)。「許可」より優先されます。'],
      'permissions.deny': ['拒否', '例: read(**/.env)。ほかのすべてより優先されます。'],
      'sandbox.enabled': [
        'サンドボックス',
        'コマンドの書き込み先をワークスペースに、接続先を一部のドメインに限ります。',
      ],
      'sandbox.strict': [
        '厳格なサンドボックス',
        '外に出るときは、ルールやモードにかかわらず必ず確認します。',
      ],
      'sandbox.allowWrite': ['書き込み可能なフォルダー', 'ワークスペース以外のもの。1 行に 1 つ。'],
      'sandbox.allowRead': [
        '読み取れる認証情報',
        '通常は隠されるファイルやフォルダー。1 行に 1 つ。',
      ],
      'sandbox.allowVariables': ['読み取れるトークン変数', '1 行に 1 つ。例: GH_TOKEN'],
      'sandbox.localPorts': [
        '開くローカルポート',
        'データベースなど、あなた自身のサーバー。1 行に 1 つ。',
      ],
      'sandbox.credentials': [
        'サインインするホスト',
        'コマンドは認証情報を見ることなく、それを使ってダウンロードします。',
      ],
      'sandbox.allowedDomains': ['接続可能なドメイン', '1 行に 1 つ。例: *.example.com'],
      trustedProjects: [
        '信頼するフォルダー',
        'この中のプロジェクトは、確認なしで何でも設定できます。',
      ],
      'worktree.setup': [
        'セットアップ',
        '新しいワークツリーごとに 1 回実行します。空ならロックファイルに従ってインストールします。',
      ],
      'worktree.install': [
        'ロックファイルからのインストール',
        'サンドボックス内のみ、常に（サンドボックスがなくても）、またはしない。',
      ],
      'worktree.copy': [
        'コピーするファイル',
        '新しいワークツリーにコピーする無視対象のファイル。例: /.env.local。1 行に 1 つ。',
      ],
      'worktree.run': ['開発サーバー', '専用のポートが COPPICE_PORT で渡されます。'],
      'worktree.check': ['チェック', '取り込む前に、マージ結果で成功する必要があります。'],
      'worktree.sandbox': [
        'サンドボックス内でチェック',
        'チェックはエージェントが書いたコードを実行します。',
      ],
      'worktree.method': ['取り込み方法', 'マージコミットか、通常のコミット 1 つか。'],
      'worktree.handBackRounds': [
        '差し戻し回数',
        '失敗した取り込みを自動でエージェントに差し戻す回数。',
      ],
      'worktree.link': ['共有フォルダー', 'あなたのチェックアウトからリンクします。1 行に 1 つ。'],
      'worktree.protected': ['保護されたブランチ', 'プルリクエストで取り込みます。1 行に 1 つ。'],
      'tools.disabled': ['除外するツール', '1 行に 1 つの名前。/tools で一覧できます。'],
      'editor.command': ['エディター', '例: code --goto {file}:{line}。空なら自動で見つけます。'],
      instructionFiles: [
        '指示ファイル',
        '自分とプロジェクトの AGENTS.md または CLAUDE.md をエージェントに渡します。',
      ],
      'memory.enabled': ['記憶', 'セッションをまたいでメモを保持します。'],
      'history.keepDays': [
        'セッションの保存日数',
        'これより古いものは削除されます。0 ですべて残します。',
      ],
      updateCheck: ['更新を確認', '1 日 1 回。あなたや作業についての情報は送信されません。'],
    },
    pluginsHint:
      'インストール、オフ、設定ができます。スキルとフックは /skill と /hooks で一覧できます。',
    mcp: {
      title: 'MCP サーバー',
      hint: '次の実行から起動します。/mcp で状態の確認とサインインができます。',
      name: '名前',
      line: 'コマンド、または https:// のアドレス',
      add: '追加',
      remove: (name) => `${name} を削除`,
      isTaken: (name) => `${name} という名前のサーバーはすでにあります。`,
    },
    language: '言語',
    languageHint: 'ウィンドウ、メニュー、コマンドラインの言語。',
    systemLanguage: 'システムに合わせる',
    theme: 'テーマ',
    themes: { system: 'システム', light: 'ライト', dark: 'ダーク' },
    motion: '動き',
    motionHint: 'スピナーを回すかどうか。',
    motions: { system: 'システム', reduced: '減らす' },
    command: {
      title: 'コマンドライン',
      hint: 'ターミナルで coppice と coppice -p を使えるようにします。',
      install: 'coppice を PATH に追加',
      written: (file) => `${file} としてインストールしました。`,
      addToPath: (file, folder) =>
        `${file} としてインストールしました。${folder} を PATH に追加してください。`,
    },
    diagnostics: {
      title: '診断情報',
      hint: 'バージョン、一部の設定、ログの末尾。キーは伏せられます。',
      copy: '診断情報をコピー',
      copied: '診断情報をコピーしました。共有する前に内容を確認してください。',
    },
  },
};
