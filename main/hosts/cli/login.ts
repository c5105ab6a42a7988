import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Client, LoginStatus, QuotaWindow } from '../../contract';
import { msg, wordsOf, type Words } from '../../core/text/phrase';
import { codeOf } from '../../platform/files/entries';
import { dateAndTime } from '../speech';
import { callOnce, inProject } from './subcommands';
import { printAnswer, printError, printOutcome, printProgress } from './terminal-output';

export function logIn({ browser }: { browser: boolean }): Promise<void> {
  return inProject({}, async (client) => {
    const { url, isListening } = await client.call('login/start', {});
    printProgress(
      msg`This sign-in is unofficial, and OpenAI may end it. Open this in a browser:\n`,
    );
    printAnswer(url);
    printProgress(
      isListening
        ? msg`\nIf the browser is on another computer, the sign-in ends on an error page. Paste that page's address here.`
        : msg`\nThe port is taken, so the sign-in ends on an error page. Paste that page's address here.`,
    );
    if (browser && process.stdin.isTTY) openInBrowser(url);
    void takePastes(client, isListening);
    await client.call('login/wait', {});
    printStatus(await client.call('login/status', {}));
    printProgress(msg`"coppice models openai-codex" lists the models of the plan.`);
  });
}

async function takePastes(client: Client, isListening: boolean): Promise<void> {
  for await (const address of createInterface({ input: process.stdin })) {
    if (!address.trim()) continue;
    await client.call('login/paste', { address }).catch((error: unknown) => {
      // Any other failure ends the sign-in, and is reported with that.
      if (codeOf(error) === 'usage') printError(wordsOf(error));
    });
  }
  // No way is left for the answer to come.
  if (!isListening) await client.call('login/cancel', {});
}

/** Returns the exit status. */
export async function showStatus({ json }: { json?: boolean }): Promise<number> {
  const status = await callOnce('login/status', {});
  if (json) printAnswer(JSON.stringify(status));
  else printStatus(status);
  return status.signedIn ? 0 : 1;
}

export async function logOut(): Promise<void> {
  await callOnce('login/logout', {});
  printProgress(msg`Signed out.`);
}

/** The program and arguments that open an address, or none where there is no desktop. */
export function browserCommand(
  url: string,
  platform: NodeJS.Platform,
  environment: NodeJS.ProcessEnv,
): [string, ...string[]] | undefined {
  if (environment.SSH_CONNECTION) return undefined;
  if (platform === 'darwin') return ['open', url];
  // Not `start`, whose shell would cut the address at its first `&`.
  if (platform === 'win32') return ['rundll32', 'url.dll,FileProtocolHandler', url];
  return environment.DISPLAY || environment.WAYLAND_DISPLAY ? ['xdg-open', url] : undefined;
}

function openInBrowser(url: string): void {
  const [program, ...args] = browserCommand(url, process.platform, process.env) ?? [];
  if (!program) return;
  // If it fails, the address has been printed.
  spawn(program, args, { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref();
}

function printStatus({ signedIn, email, plan, quota, problem }: LoginStatus): void {
  if (!signedIn) return printOutcome(msg`Not signed in. Use "coppice login".`);
  if (!email) printOutcome(plan ? msg`Signed in (${plan}).` : msg`Signed in.`);
  else printOutcome(plan ? msg`Signed in as ${email} (${plan}).` : msg`Signed in as ${email}.`);
  for (const window of quota) printOutcome(quotaLine(window));
  if (problem) printError(problem);
}

function quotaLine({ minutes, usedPercent, resetsAt }: QuotaWindow): Words {
  const hours = Math.round(minutes / 60);
  const used = Math.round(usedPercent);
  if (hours < 48) {
    return resetsAt
      ? msg`${hours}-hour quota: ${used}% used, resets ${dateAndTime(resetsAt)}`
      : msg`${hours}-hour quota: ${used}% used`;
  }
  const days = Math.round(hours / 24);
  return resetsAt
    ? msg`${days}-day quota: ${used}% used, resets ${dateAndTime(resetsAt)}`
    : msg`${days}-day quota: ${used}% used`;
}
