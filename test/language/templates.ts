// Reads the texts in the engine's source as the templates that the catalogues are keyed by.
import ts from 'typescript';
import { splitSentences } from '../../language/sentences';

export interface Template {
  /** One sentence or label, with `{0}`, `{1}`… where values go. */
  text: string;
  /** The source of each value. */
  values: string[];
  node: ts.Node;
}

/** One way that an expression can turn out. Each value is a mark, and `values` has its source. */
interface Variant {
  text: string;
  values: string[];
}

const MARK = '\uE000';
const MOST_VARIANTS = 64;

const isText = (node: ts.Node) => ts.isStringLiteralLike(node) || ts.isTemplateExpression(node);
const operatorOf = (node: ts.Node) => ts.isBinaryExpression(node) && node.operatorToken.kind;

export function templatesIn(file: string, source: string): Template[] {
  const found: Template[] = [];
  const used = new Set<ts.Node>();
  const texts: [ts.Node, Variant[]][] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isImportDeclaration(node) || ts.isTypeNode(node)) return;
    if (!used.has(node) && (isText(node) || operatorOf(node) === ts.SyntaxKind.PlusToken)) {
      const parts = new Set<ts.Node>();
      texts.push([node, variantsOf(node, parts)]);
      for (const part of parts) if (part !== node) used.add(part);
    }
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, source, ts.ScriptTarget.Latest, true));
  for (const [node, variants] of texts) {
    // A constant that completes a sentence is no text of its own.
    if (used.has(node)) continue;
    for (const variant of variants) found.push(...sentencesOf(variant, node));
  }
  return found.filter(({ text }) => text);
}

function variantsOf(node: ts.Node, used: Set<ts.Node>): Variant[] {
  const literal = (text: string) => [{ text, values: [] }];
  const inner = (child: ts.Node) => variantsOf(child, used);
  used.add(node);
  if (ts.isStringLiteralLike(node)) return literal(node.text);
  if (ts.isParenthesizedExpression(node)) return inner(node.expression);
  if (ts.isConditionalExpression(node)) return [...inner(node.whenTrue), ...inner(node.whenFalse)];
  if (ts.isTemplateExpression(node)) {
    const spans = node.templateSpans.flatMap(({ expression, literal: { text } }) => [
      inner(expression),
      literal(text),
    ]);
    return spans.reduce(joined, literal(node.head.text));
  }
  if (ts.isBinaryExpression(node)) {
    if (operatorOf(node) === ts.SyntaxKind.PlusToken && holdsText(node))
      return joined(inner(node.left), inner(node.right));
    if (operatorOf(node) === ts.SyntaxKind.AmpersandAmpersandToken && isText(node.right))
      return [...literal(''), ...inner(node.right)];
  }
  const constant = ts.isIdentifier(node) ? localChoice(node) : undefined;
  return constant ? inner(constant) : [{ text: MARK, values: [node.getText()] }];
}

function holdsText(node: ts.Node): boolean {
  if (ts.isParenthesizedExpression(node)) return holdsText(node.expression);
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].some(holdsText);
  if (ts.isBinaryExpression(node) && operatorOf(node) === ts.SyntaxKind.PlusToken)
    return [node.left, node.right].some(holdsText);
  return isText(node);
}

/** What a constant of the same function holds, if that is a choice between texts. */
function localChoice(name: ts.Identifier): ts.Node | undefined {
  for (let scope: ts.Node = name; !ts.isSourceFile(scope); scope = scope.parent) {
    if (!ts.isBlock(scope)) continue;
    const declared = scope.statements
      .filter(ts.isVariableStatement)
      .filter(({ declarationList }) => declarationList.flags & ts.NodeFlags.Const)
      .flatMap(({ declarationList }) => [...declarationList.declarations])
      .find((each) => each.name.getText() === name.text && each.end <= name.pos)?.initializer;
    if (declared) return holdsText(declared) ? declared : undefined;
  }
  return undefined;
}

function joined(heads: Variant[], tails: Variant[]): Variant[] {
  return heads
    .flatMap((head) =>
      tails.map((tail) => ({
        text: head.text + tail.text,
        values: [...head.values, ...tail.values],
      })),
    )
    .slice(0, MOST_VARIANTS);
}

function sentencesOf({ text, values }: Variant, node: ts.Node): Template[] {
  const left = [...values];
  // A value that is followed by a sentence, or follows one, is a message of its own.
  const parted = text
    .replace(new RegExp(`(?<=(?:^|[.:\n]) *${MARK}) (?=[A-Z][a-z]* |"coppice )`, 'g'), '\n')
    .replace(new RegExp(`(?<=[a-z)"${MARK}]\\.)(?=${MARK}+(?:$|\\s))`, 'g'), '\n');
  return splitSentences(parted).map((sentence) => {
    const own: string[] = [];
    const numbered = sentence.trim().replace(new RegExp(`${MARK}+`, 'g'), (marks) => {
      return `{${own.push(left.splice(0, marks.length).join(' ')) - 1}}`;
    });
    return { text: numbered, values: own, node };
  });
}
