import type { Translation } from '../translation';

export const problems: Translation = {
  problems: {
    title: '问题',
    counts: (errors, warnings) => `${errors} 个错误，${warnings} 个警告`,
    severities: { error: '错误', warning: '警告' },
    busy: '正在检查…',
    checkAll: '检查所有文件',
    checked: (checked, left) => `已检查 ${checked} 个文件${left > 0 ? `，${left} 个未检查` : ''}`,
    none: '未发现问题',
    unchecked: '尚未检查任何文件',
    scope: '语言服务器会检查被修改或打开的文件，以及使用它们的文件。',
    noServer: '没有语言服务器能检查这里的文件。可通过设置 "languageServers" 添加。',
    omitted: (amount) => `另有 ${amount} 个问题未显示。`,
    quoteAll: '把所有问题放入消息',
    quoteFile: (path) => `把 ${path} 的问题放入消息`,
    quoted: (some, all) => (some < all ? `${all} 个问题中的 ${some} 个：` : '问题：'),
    states: {
      works: '正在检查',
      ready: '就绪',
      rests: '空闲',
      missing: '未安装',
      untrusted: '等待信任',
      failed: '出错',
    },
    saveFirst: '请先保存文件，再转到定义。',
    noDefinition: '未找到定义。',
    runs: (name) => `启动语言服务器 ${name}（如有沙箱则在沙箱内）：`,
  },
};
