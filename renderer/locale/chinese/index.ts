// Written by a model. Commands, flags, settings and modes stay as they are typed. The terms:
//   agent 智能体 · session 会话 · turn 轮 · worktree 工作树
//   base 基础分支 · land 合入 · check 检查 · undo 撤销
//   revert 还原 · rewind 回退 · sandbox 沙箱 · judge 评判模型
//   effort 思考强度 · provider 提供商 · key 密钥 · token token
//   job 作业 · task 任务 · race 竞赛 · memory 记忆
//   note 笔记 · owner 所有者 · guest 访客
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

export const chinese: Translation = {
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
