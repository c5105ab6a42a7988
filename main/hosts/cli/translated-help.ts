import { Help, type Command } from 'commander';
import { widthOf, wrapped } from './columns';
import { say, speaksEnglish } from './speech';

/** To be called before subcommands are added, since they copy it. */
export function translateHelp(program: Command): void {
  if (speaksEnglish()) return;
  const plain = new Help();
  program.configureOutput({ writeErr: (text) => process.stderr.write(say(text)) }).configureHelp({
    styleTitle: say,
    styleDescriptionText: describe,
    displayWidth: widthOf,
    boxWrap: (text, width) => (width < plain.minWidthToWrap ? text : wrapped(text, width)),
  });
}

/** Commander adds such as ` (choices: "text", "jsonl")`. */
function describe(text: string): string {
  const [, own = text, name, values] = /^(.*) \((choices|default): (.*)\)$/.exec(text) ?? [];
  return name ? say(own) + say(`(${name}: ${values})`) : say(own);
}
