import type { Translation } from '../translation';
import { date, exactCost, number } from './formats';

export const usage: Translation = {
  usage: {
    title: '全プロジェクトの使用量',
    show: '使用量と費用を表示',
    period: '期間',
    periods: { today: '今日', week: '7 日間', month: '30 日間', year: '1 年' },
    measure: '指標',
    measures: { cost: '費用', tokens: 'トークン' },
    today: '今日',
    todayOf: (budget) => `今日（予算 ${budget}）`,
    cacheHits: 'キャッシュヒット',
    nothing: 'この期間のリクエストはありません。',
    models: 'モデル',
    purposes: '用途',
    columns: ['回数', '入力', 'ヒット', '出力', '費用'],
    kinds: { cached: 'キャッシュ', fresh: '入力', output: '出力', unpriced: '価格不明' },
    dollars: exactCost,
    percent: (share) => `${Math.round(100 * share)}%`,
    date,
    unknown: '不明',
    costUnknown: '費用不明',
    partlyKnown: (known) => `${known} + 不明`,
    peak: (amount) => `1 日あたり最大 ${amount}`,
    dayFigures: (day, cost, tokens, cached) =>
      `${day}: ${cost} · ${tokens} トークン · キャッシュ ${cached}`,
    estimated: (requests) =>
      `プロバイダーが数えなかった ${number(requests)} 件のリクエストは、トークン数が推定です。`,
    noPrice: (model) => `${model} は価格が不明なため、予算に数えられません。`,
    setPrice: '価格を設定',
    priceOf: (model) => `${model} の価格`,
    priceUnit: (model) => `${model} の 100 万トークンあたりの米ドル。無料なら 0 です。`,
    prices: { input: '入力', output: '出力', cacheRead: 'キャッシュ' },
    budget: '予算',
    budgetMeaning: '米ドル単位。達したエージェントは、続行を許可するまで一時停止します。',
    budgetOverruled: '保存しましたが、このプロジェクトの設定にある予算が優先されます。',
    perRun: '1 回の実行',
    perDay: '1 日',
    noLimit: 'なし',
  },
};
