import type { Translation } from '../translation';

export const updates: Translation = {
  update: {
    check: '检查更新',
    noAddress: '此版本没有发布地址。可用设置 updateUrl 指定。',
    isLatest: '已是最新版本。',
    isOut: (version) => `${version} 已发布。`,
    runCommand: (version) => `${version} 已发布：请运行 coppice update`,
    install: '更新并重启',
    installVersion: (version) => `更新到 ${version} 并重启`,
    installing: '正在下载更新…',
    dismiss: '跳过此版本',
  },
};
