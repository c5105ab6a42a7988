import type { Translation } from '../translation';

export const protection: Translation = {
  sandbox: {
    states: { checking: '沙箱', on: '沙箱已开启', off: '沙箱已关闭', unavailable: '沙箱不可用' },
    on: '在 edits 模式下，命令在以下限制内无需询问即可运行。',
    limits: [
      ['写入', '此工作区、临时文件夹和工具的缓存。不含其他智能体的分支。'],
      ['读取', '除你的凭据、其他会话以及读取规则禁止的内容之外的一切。'],
      ['网络', '包注册表，以及此工作区自己的服务器（你也可以打开）。'],
      ['先询问', '新域名、数据库等本地端口、私有注册表。'],
    ],
    notCovered: '需要更多权限的命令（如 Docker）可以请求在沙箱外运行。你自己的终端从不受限。',
    setUp: '进行设置',
    setUpMeaning:
      '这会添加一个用于运行命令的账户及其防火墙规则，并允许它读取你的工具。Windows 会请求一次管理员权限，可能需要几分钟。',
    without: '命令以你的全部权限运行。在 edits 模式下，除非有规则允许，否则每条命令都会先询问。',
    off: '设置 "sandbox.enabled" 已将其关闭。',
  },
  trust: {
    trusted: '项目已受信任',
    notTrusted: '项目未受信任',
    title: (project) => `要信任 ${project} 吗？`,
    titleTrusted: (project) => `${project} 已受信任`,
    waits: '此项目带有以下内容。在你信任它之前都不会使用。',
    changed: '自你信任此项目后，内容已有变化。再次信任之前都不会使用。',
    inUse: '因为你信任此项目，以下内容正在使用。',
    isNew: '新增或已更改',
    meaning:
      '这类设置可以不经询问运行程序，并把你的代码和密钥发送到别处。无论如何你都可以在这里工作，项目中仅起限制作用的规则始终有效。',
    asksAgain: '每当内容变化时都会再次询问。',
    vouched: '由于 "trustedProjects" 或 --trust-project，无论其内容如何都受信任。',
    accept: '信任',
    decline: '不信任',
    revoke: '停止信任',
  },
};
