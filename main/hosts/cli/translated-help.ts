// Commander writes English of its own, and has no way to be given other words.
import { Help, type Command } from 'commander';
import { msg, Phrase } from '../../core/text/phrase';
import { say, speaksEnglish } from '../speech';
import { widthOf, wrapped } from './columns';

const ANY = '(.+)';

const commandersWords = () => [
  msg`Usage:`,
  msg`Arguments:`,
  msg`Options:`,
  msg`Commands:`,
  msg`display help for command`,
  msg`output the version number`,
  msg` (choices: ${ANY})`,
  msg` (default: ${ANY})`,
  msg`error: missing required argument '${ANY}'`,
  msg`error: option '${ANY}' argument '${ANY}' is invalid. Allowed choices are ${ANY}.`,
  msg`error: option '${ANY}' argument '${ANY}' is invalid. `,
  msg`error: option '${ANY}' argument missing`,
  msg`error: option '${ANY}' cannot be used with option '${ANY}'`,
  msg`error: required option '${ANY}' not specified`,
  msg`error: too many arguments for '${ANY}'. `,
  msg`error: too many arguments. `,
  msg`Expected ${ANY} argument but got ${ANY}.`,
  msg`Expected ${ANY} arguments but got ${ANY}.`,
  msg`error: unknown command '${ANY}'`,
  msg`error: unknown option '${ANY}'`,
  msg`(Did you mean one of ${ANY}?)`,
  msg`(Did you mean ${ANY}?)`,
];

/** To be called before subcommands are added, since they copy it. */
export function translateHelp(program: Command): void {
  if (speaksEnglish()) return;
  const plain = new Help();
  program.configureOutput({ outputError: (text, write) => write(reworded(text)) }).configureHelp({
    styleTitle: reworded,
    styleDescriptionText: reworded,
    displayWidth: widthOf,
    boxWrap: (text, width) => (width < plain.minWidthToWrap ? text : wrapped(text, width)),
  });
}

function reworded(text: string): string {
  return commandersWords().reduce((result, { template, values }) => {
    const pattern = RegExp(template.replace(/[.?()]/g, '\\$&').replace(/\{\d\}/g, ANY));
    return result.replace(pattern, (_all, ...found: string[]) =>
      say(new Phrase(template, found.slice(0, values.length))),
    );
  }, text);
}
