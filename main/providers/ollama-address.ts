const DEFAULT_PORT = '11434';

/** The address to connect to, from `OLLAMA_HOST` in any of the spellings that Ollama takes. */
export function ollamaAddress(setting = ''): string {
  const text = setting.replace(/^[\s"']+|[\s"']+$/g, '');
  const [, scheme, authority = '', path = ''] =
    /^(?:(https?):\/\/)?([^/]*)([^]*)$/i.exec(text) ?? [];
  const bareIpv6 = !authority.startsWith('[') && authority.split(':').length > 2;
  const [, host = '', port = ''] = bareIpv6
    ? ['', `[${authority}]`, '']
    : (/^(\[.*\]|[^:]*):?(.*)$/.exec(authority) ?? []);

  // The addresses that mean "listen everywhere" cannot be connected to on every system.
  const reachable = host === '' || host === '0.0.0.0' ? '127.0.0.1' : host.replace('[::]', '[::1]');
  const validPort = /^\d+$/.test(port) && Number(port) <= 65535;
  const suffix = validPort ? `:${port}` : scheme ? '' : `:${DEFAULT_PORT}`;
  return `${scheme?.toLowerCase() ?? 'http'}://${reachable}${suffix}${path.replace(/\/+$/, '')}`;
}

/** Whether the model runs on Ollama's own service, as far as its name and the address tell. */
export function isCloudModel(baseUrl: string | undefined, model: string): boolean {
  return /[:-]cloud$/.test(model) || /\/\/ollama\.com(\/|$)/.test(baseUrl ?? '');
}
