import ts from 'typescript';

/** `msg`, and those that hand their template to it. */
const TAGS = /^(msg|t|CoppiceError\.\w+)$/;

/** The templates of a file's phrases, as the catalogues are keyed by them. */
export function templatesIn(source: string): string[] {
  const found: string[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isTaggedTemplateExpression(node) && TAGS.test(node.tag.getText(file))) {
      const { template } = node;
      const parts = ts.isTemplateExpression(template)
        ? [template.head, ...template.templateSpans.map(({ literal }) => literal)]
        : [template];
      found.push(parts.map(({ text }, at) => (at > 0 ? `{${at - 1}}${text}` : text)).join(''));
    }
    ts.forEachChild(node, visit);
  };
  const file = ts.createSourceFile('source.ts', source, ts.ScriptTarget.Latest);
  visit(file);
  return found;
}
