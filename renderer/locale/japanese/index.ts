// Written by a model. Commands, flags, settings and modes stay as they are typed. The terms:
//   agent エージェント · session セッション · turn ターン · worktree ワークツリー
//   base ベース · land 取り込む · check チェック · undo 元に戻す
//   revert 取り消す · rewind 巻き戻す · sandbox サンドボックス · judge 判定モデル
//   effort 思考の深さ · provider プロバイダー · key キー · token トークン
//   job ジョブ · task タスク · race レース · memory 記憶
//   note メモ · owner オーナー · guest ゲスト
import type { Translation } from '../translation';
import { agents } from './agents';
import { app } from './app';
import { board } from './board';
import { changes } from './changes';
import { checklist } from './checklist';
import { checks } from './checks';
import { composer } from './composer';
import { conversation } from './conversation';
import { files } from './files';
import { history } from './history';
import { importing } from './importing';
import { jobs } from './jobs';
import { landing } from './landing';
import { localModels } from './local-models';
import { memory } from './memory';
import { models } from './models';
import { pluginStore } from './plugin-store';
import { preview } from './preview';
import { problems } from './problems';
import { projects } from './projects';
import { protection } from './protection';
import { race } from './race';
import { remote } from './remote';
import { review } from './review';
import { settings } from './settings';
import { sharing } from './sharing';
import { subagents } from './subagents';
import { teams } from './teams';
import { terminals } from './terminals';
import { undo } from './undo';
import { updates } from './updates';
import { usage } from './usage';
import { worktrees } from './worktrees';

export const japanese: Translation = {
  ...agents,
  ...app,
  ...board,
  ...changes,
  ...checklist,
  ...checks,
  ...composer,
  ...conversation,
  ...files,
  ...history,
  ...importing,
  ...jobs,
  ...landing,
  ...localModels,
  ...memory,
  ...models,
  ...pluginStore,
  ...preview,
  ...problems,
  ...projects,
  ...protection,
  ...race,
  ...remote,
  ...review,
  ...settings,
  ...sharing,
  ...subagents,
  ...teams,
  ...terminals,
  ...undo,
  ...updates,
  ...usage,
  ...worktrees,
};
