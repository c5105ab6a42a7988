import type { Translation } from '../translation';
import { moment, number } from './formats';

export const models: Translation = {
  setup: {
    title: 'モデルを選択',
    text: 'このコンピューター上のモデル、ホスト型モデル、自前のサーバーのモデルから選べます。',
    providers: { 'openai-codex': 'ChatGPT プラン' },
    states: {
      ready: '準備完了',
      needs_key: 'キーが必要',
      needs_address: '未接続',
      key_refused: 'キーが拒否されました',
      failed: '接続できません',
    },
    keyOf: (provider) => `${provider} のキー`,
    keyPlaceholder: (variable) => `キーを貼り付けるか、${variable} を設定`,
    changeKey: 'キーを変更',
    removeKey: 'キーを削除',
    keySources: {
      environment: '環境変数のキー',
      file: '.env のキー',
      keychain: 'キーチェーンのキー',
    },
    keysAreKept:
      'キーはシステムのキーチェーンに、それがなければ本人だけが読める .env ファイルに保存されます。',
    more: 'その他のプロバイダー',
    pasteKey: 'キーを貼り付け',
    addressOf: (provider) => `${provider} のアドレス`,
    addressHints: { azure: 'https://リソース名.openai.azure.com' },
    unlisted: 'モデルの一覧がありません。モデル名かデプロイ名を入力',
    connect: '接続',
    noLocalModels:
      'Ollama にまだモデルがありません。"ollama pull qwen3-coder" などで入手してください。',
    modelOf: (provider) => `${provider} のモデル`,
    noTools: (model) => `${model}（ツール呼び出し不可）`,
    use: '使う',
    inUse: '使用中',
    test: 'テスト',
    testHint: 'モデルに一言だけ応答させます',
    testing: (model) => `${model} の応答を待っています…`,
    answered: (model, duration) => `${model} が ${duration}で応答しました。`,
    checkAgain: '再確認',
  },
  endpoints: {
    add: 'エンドポイントを追加',
    meaning: 'llama.cpp、vLLM、LM Studio、Ollama、ゲートウェイのエンドポイントを追加します。',
    name: '名前',
    address: 'アドレス',
    key: 'キー',
    keyHint: '必要な場合のみ',
    api: 'API',
    detect: '自動判別',
    apis: { plugin: 'プラグイン' },
    confirm: '追加',
    adding: 'サーバーに問い合わせ中…',
    added: (name, api, count) => `${name} を追加しました: ${api}、モデル ${number(count)} 件`,
    remove: 'エンドポイントを削除',
    confirmRemoval: '本当に削除する',
    favourite: 'お気に入り',
    favouriteMark: '★',
    window: (tokens) => `コンテキスト ${tokens}`,
    refresh: '一覧を更新',
    refreshed: (count) => `プロバイダーのモデルは ${number(count)} 件です`,
  },
  chatGpt: {
    title: 'ChatGPT プラン',
    states: { needs_key: '未サインイン', key_refused: 'サインインが拒否されました' },
    unofficial: 'プランの利用枠を使います。非公式の方法で、OpenAI が終了する可能性があります。',
    signIn: 'サインイン',
    signOut: 'サインアウト',
    open: 'サインインページを開く',
    waiting: 'サインインを待っています…',
    pasteIfRemote:
      'Coppice が別のコンピューターで動いている場合、ブラウザーはエラーページで終わります。そのアドレスを貼り付けてください。',
    paste:
      'ポートが使用中のため、ブラウザーはエラーページで終わります。そのアドレスを貼り付けてください。',
    address: 'ブラウザーが最後に表示したアドレス',
    finish: '完了',
    signedIn: (email, plan) =>
      `${email ? `${email} として` : ''}サインイン中${plan ? `（${plan}）` : ''}`,
    window: (minutes) =>
      minutes >= 2880 ? `${Math.round(minutes / 1440)} 日間` : `${Math.round(minutes / 60)} 時間`,
    used: (percent, resetsAt) =>
      `${Math.round(percent)}% 使用${resetsAt ? ` · ${moment(resetsAt)} にリセット` : ''}`,
  },
};
