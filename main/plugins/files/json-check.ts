// Whether a change breaks a file that held JSON.
import { printParseErrorCode, visit, type JSONVisitor } from 'jsonc-parser';
import { parseValue } from '../../core/text/parse-value';
import { lineNumberAt } from './lines';
import { isNotebookPath, openNotebook } from './notebook';

/**
 * A sentence for the model, or nothing. JSON may be broken on the way to a change of several steps.
 * A notebook may not, since its cells could no longer be read or edited, so that throws.
 */
export function jsonWarning(path: string, before: string, after: string): string {
  if (openNotebook(path, before) && !openNotebook(path, after)) {
    const fault = faultIn(after, false) ?? 'each of its "cells" needs a cell_type and a source';
    const remedy = 'To change a cell, use edit, and quote its text as read shows it.';
    throw new Error(
      `${path} would no longer be a valid notebook (${fault}), so it was left alone. ${remedy}`,
    );
  }
  const isNamedSo = /\.json[c5]?$/i.test(path) || isNotebookPath(path);
  // Under any other name, such as .babelrc or flake.lock, its content tells.
  if (!isNamedSo && !/^\s*(\{\s*"|\[\s*["{[])/.test(before)) return '';
  if (parseValue(after) !== undefined) return '';
  const isNew = before === '';
  const wasStrict = !isNew && parseValue(before) !== undefined;
  if (!wasStrict && !isNew && faultIn(before, true)) return '';
  if (/\.json5$/i.test(path) && !wasStrict) return '';
  const fault = faultIn(after, !wasStrict || /\.jsonc$/i.test(path));
  return fault ? ` It is ${isNew ? 'not' : 'no longer'} valid JSON: ${fault}.` : '';
}

/** `isLenient` allows comments and trailing commas, as tsconfig.json and its like do. */
function faultIn(text: string, isLenient: boolean): string | undefined {
  let fault: string | undefined;
  const onError: JSONVisitor['onError'] = (code, offset) => {
    const words = printParseErrorCode(code)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    fault ??= `${words} at line ${lineNumberAt(text, offset)}`;
  };
  try {
    visit(text, { onError }, { disallowComments: !isLenient, allowTrailingComma: isLenient });
  } catch {
    return fault ?? 'it is nested too deep';
  }
  return fault;
}
