// Written by a model. Commands, flags, settings and modes stay as they are typed. The terms:
//   agent エージェント · session セッション · turn ターン · worktree ワークツリー
//   base ベース · land 取り込む · check チェック · undo 元に戻す
//   revert 取り消す · rewind 巻き戻す · sandbox サンドボックス · judge 判定モデル
//   effort 思考の深さ · provider プロバイダー · key キー · token トークン
//   job ジョブ · task タスク · race レース · memory 記憶
//   note メモ · owner オーナー · guest ゲスト
import type { Translation } from '../translation';
import { agents } from './agents';
import { changes } from './changes';
import { conversation } from './conversation';
import { models } from './models';
import { restore } from './restore';
import { settings } from './settings';
import { sharing } from './sharing';

export const japanese: Translation = {
  ...agents,
  ...changes,
  ...conversation,
  ...models,
  ...restore,
  ...settings,
  ...sharing,
};
