// Searches through `browsr-agent`, which describes itself with `manifest` and then serves MCP.
import { execFile } from 'node:child_process';
import { access, constants, realpath } from 'node:fs/promises';
import { delimiter, isAbsolute, join, relative } from 'node:path';
import { promisify } from 'node:util';
import * as z from 'zod';
import type { PluginApi } from '../../core/plugin';

const PROGRAM = process.platform === 'win32' ? 'browsr-agent.exe' : 'browsr-agent';
const LIMIT_MS = 60_000;

const manifest = z.object({
  manifest_version: z.literal(1),
  tool_schema_version: z.literal(1),
  entry: z.object({ args: z.array(z.string()) }),
});
const textBlocks = z.array(z.looseObject({ text: z.optional(z.string()) }));

/** Never one inside the project, where an agent could have put it. */
export async function findBrowsr({ host, cwd }: PluginApi): Promise<string | undefined> {
  const folders = (host.environment().PATH ?? '').split(delimiter).filter(isAbsolute);
  const found = await Promise.all(
    folders
      .map(async (folder) => {
        await access(join(folder, PROGRAM), constants.X_OK);
        return realpath(join(folder, PROGRAM));
      })
      .map((finding) => finding.catch(() => undefined)),
  );
  const isOutside = (path: string) => (folder: string) =>
    /^(\.\.[\\/]|[a-z]:)/i.test(relative(folder, path));
  return found.find((path) => path && [cwd, host.folders.project].every(isOutside(path)));
}

/** The server runs for this one search. */
export async function searchBrowsr(
  command: string,
  query: string,
  { host }: PluginApi,
  stop: AbortSignal,
) {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(LIMIT_MS)]);
  const place = { cwd: host.folders.user, env: host.environment() as Record<string, string> };
  const { stdout } = await promisify(execFile)(command, ['manifest'], { ...place, signal });
  const { data } = manifest.safeParse(JSON.parse(stdout));
  if (!data)
    throw new Error('This browsr-agent has a manifest or tools of a version other than 1.');

  const [{ Client }, { StdioClientTransport }] = await Promise.all([
    import('@modelcontextprotocol/sdk/client/index.js'),
    import('@modelcontextprotocol/sdk/client/stdio.js'),
  ]);
  const client = new Client({ name: 'coppice', version: '1' });
  const args = [...data.entry.args, '--mode', 'standard'];
  try {
    await client.connect(new StdioClientTransport({ command, args, ...place, stderr: 'ignore' }), {
      signal,
    });
    const { tools } = await client.listTools(undefined, { signal });
    const parameter =
      tools.find(({ name }) => name === 'search')?.inputSchema.required?.[0] ?? 'query';
    const call = { name: 'search', arguments: { [parameter]: query } };
    const { content, isError } = await client.callTool(call, undefined, { signal });
    const text = textBlocks
      .parse(content)
      .flatMap((block) => block.text ?? [])
      .join('\n');
    if (isError) throw new Error(`browsr-agent failed: ${text}`);
    return text;
  } finally {
    await client.close();
  }
}
