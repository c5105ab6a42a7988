// Written by a model. Commands, flags, settings and modes stay as they are typed. The terms:
//   agent 智能体 · session 会话 · turn 轮 · worktree 工作树
//   base 基础分支 · land 合入 · check 检查 · undo 撤销
//   revert 还原 · rewind 回退 · sandbox 沙箱 · judge 评判模型
//   effort 思考强度 · provider 提供商 · key 密钥 · token token
//   job 作业 · task 任务 · race 竞赛 · memory 记忆
//   note 笔记 · owner 所有者 · guest 访客
import type { Translation } from '../translation';
import { agents } from './agents';
import { changes } from './changes';
import { conversation } from './conversation';
import { models } from './models';
import { restore } from './restore';
import { settings } from './settings';
import { sharing } from './sharing';

export const chinese: Translation = {
  ...agents,
  ...changes,
  ...conversation,
  ...models,
  ...restore,
  ...settings,
  ...sharing,
};
