// Walks the syntax of a command line. Where the grammar and bash may disagree, it records a doubt.
import { parse, TooComplex, type Parser, type Syntax } from './parser';
import { ScriptBuilder, type Inherited, type Script } from './script';
import { documentIn, literal, wordOf, type Word } from './words';

const LONGEST_COMMAND = 250_000;
const LONGEST_READING_MS = 3000;
const DEEPEST_NESTING = 20;
const MOST_GUESSED_PARTS = 1000;
const MOST_CLOSERS_TRIED = 50;
const UNREADABLE = 'It could not be read as a shell command.';
const CLOSERS: Record<string, string> = {
  '`': '`',
  '$(': ')',
  '<(': ')',
  '>(': ')',
  '${': '}',
  '$[': ']',
};
// `${name}` with a default, a trim or a replacement. Other forms evaluate the variable's content.
const PLAIN_EXPANSION =
  /^\$\{#?(?:\w+(?:\[(?:[@*]|\d+)\])?|[@*#?$!-])(?:\}|:?[-+?=]|[#%/^,]|:[\d :-]+\})/;
const ONLY_NUMBERS = /^\$?[\d\s()[\]+*/%<>=!&|^~?:,-]*$/;

export function readScript(parser: Parser, source: string, home: string): Script {
  return new Reader(parser, source, home).read();
}

class Reader {
  readonly #builder: ScriptBuilder;
  readonly #deadline = performance.now() + LONGEST_READING_MS;
  #nesting = 0;

  constructor(
    private readonly parser: Parser,
    private readonly source: string,
    private readonly home: string,
  ) {
    this.#builder = new ScriptBuilder(source, home, (text, around) => this.#read(text, around));
  }

  read(): Script {
    const { script } = this.#builder;
    try {
      if (this.source.length > LONGEST_COMMAND) throw new TooComplex();
      this.#read(this.source, {});
      if (script.doubts.has(UNREADABLE)) this.#guess();
    } catch (error) {
      if (!(error instanceof TooComplex)) throw error;
      script.tooComplex = true;
    }
    return script;
  }

  #read(source: string, around: Inherited): void {
    if (++this.#nesting > DEEPEST_NESTING) throw new TooComplex();
    const { root, hasError } = parse(this.parser, source, this.#deadline);
    if (hasError || source.includes('\0')) this.#doubt();
    this.#visit(root, around);
    this.#nesting--;
  }

  /** A slip in one place must not hide from the deny rules what stands elsewhere. */
  #guess(): void {
    const tokens = this.source.replaceAll('\\\n', '').split(/(&&|\|\||[;&|\n()`])/);
    for (const [index, text] of tokens.slice(0, 2 * MOST_GUESSED_PARTS).entries()) {
      const command = text.replace(/['"]/g, '').replace(/^\s*(?:\{|if|then|else|while|do)\s/, '');
      if (index % 2 === 0) this.#read(command, { guessed: true, piped: tokens[index - 1] === '|' });
    }
  }

  #doubt(): void {
    this.#builder.script.doubts.add(UNREADABLE);
  }

  /** `redirects` follow the node, and belong to the last command in it. */
  #visit(node: Syntax, around: Inherited, redirects: Syntax[] = []): void {
    const { type, children } = node;
    if (type === '&' && node.field !== 'operator') this.#builder.script.hasBackgroundJob = true;
    if (type === 'command') return this.#command(node, around, redirects);
    if (type === 'redirected_statement') {
      const body = children.find(({ field }) => field === 'body');
      const own = [...children.filter((child) => child !== body), ...redirects];
      if (body) return this.#visit(body, around, own);
      return this.#command({ ...node, children: [] }, around, own);
    }
    if (type === 'list' || type === 'pipeline' || type === 'negated_command') {
      for (const [index, child] of children.entries()) {
        const piped = around.piped === true || (type === 'pipeline' && index > 0);
        this.#visit(child, { ...around, piped }, child === children.at(-1) ? redirects : []);
      }
      return;
    }
    const { words, rest, ...input } = this.#redirects(redirects, around);
    if (words.length > 0) this.#doubt();
    this.#construct(node, { ...around, ...input });
    rest();
  }

  #construct(node: Syntax, around: Inherited): void {
    const { type, text, children } = node;
    const builder = this.#builder;
    const named = (field: string) => children.filter((child) => child.field === field);
    switch (type) {
      case 'comment':
      case 'raw_string':
      case 'ansi_c_string':
        return;
      case 'file_redirect':
      case 'heredoc_redirect':
      case 'herestring_redirect':
        this.#command({ ...node, children: [] }, around, [node]);
        return;
      case 'variable_assignment':
        builder.set(...this.#assignment(node, around));
        return;
      case 'declaration_command':
      case 'unset_command':
        this.#declaration(node, around);
        break;
      case 'test_command':
        this.#test(node, around);
        break;
      case 'for_statement':
        for (const value of [undefined, ...named('value').map((each) => this.#word([each]))]) {
          builder.set(named('variable')[0]?.text ?? '', value);
        }
        break;
      case 'command_substitution':
        if (documentIn(text.trimStart()) !== undefined) return;
        // The grammar misreads backticks that are nested or stand side by side.
        if (/^\s*\$?`/.test(text)) return this.#scan(text, around);
        break;
      case 'process_substitution':
        around = { ...around, piped: text.startsWith('>') };
        break;
      case 'expansion': {
        const source = text.trimStart();
        const assigned = /^\$\{(\w+):?=/.exec(source)?.[1];
        if (assigned) builder.set(assigned);
        if (!PLAIN_EXPANSION.test(source)) builder.addOpaque(source, around);
        // Whether quotes count in here depends on the quotes around it.
        return this.#scan(source.slice(2, -1), around, /[<>]\(/);
      }
      case 'array':
      case 'subscript':
        if (text.includes('[') && !/^\w+\[\d+\]$/.test(text)) builder.addOpaque(text, around);
        break;
      case 'arithmetic_expansion':
      case 'c_style_for_statement':
      case 'compound_statement':
        if (text.startsWith('{') || ONLY_NUMBERS.test(text.trim())) break;
        builder.addOpaque(text.trim().split('\n')[0] ?? '', around);
    }
    if (children.length === 0 && type !== text) this.#scan(text, around);
    for (const [index, child] of children.entries()) {
      const isGlued = children[index - 1]?.end === child.start;
      const afterWord = isGlued && !/[\s;&|(]$/.test(children[index - 1]?.text ?? '');
      if (child.type === 'comment' && afterWord) this.#doubt();
      this.#visit(child, around);
    }
  }

  #command(node: Syntax, around: Inherited, following: Syntax[]): void {
    const isRedirect = ({ type }: Syntax) => type.endsWith('_redirect');
    const redirects = [...node.children.filter(isRedirect), ...following];
    const { words: late, rest, ...input } = this.#redirects(redirects, around);
    const prefix = [...(around.prefix ?? [])];
    const groups: Syntax[][] = [];
    for (const [index, child] of node.children.entries()) {
      const previous = node.children[index - 1];
      const gap = node.text.slice((previous?.end ?? 0) - node.start, child.start - node.start);
      const blanks = previous ? gap.replaceAll('\\\n', '') : ' ';
      if (/[^ \t]/.test(blanks) || /^\n/.test(child.text)) this.#doubt();
      if (isRedirect(child)) continue;
      const last = groups.at(-1);
      if (child.type === 'variable_assignment') {
        if (this.#builder.assign(...this.#assignment(child, around))) prefix.push(child.text);
        continue;
      }
      if (child.type === 'comment' || (blanks === '' && previous !== last?.at(-1))) this.#doubt();
      this.#visit(child, around);
      if (child.type === 'subshell') continue;
      if (last && blanks === '') last.push(child);
      else groups.push([child]);
    }
    const words = [...groups.map((group) => this.#word(group)), ...late];
    // Assignments with no command stay in force, and `{NAME}>file` is one too.
    const lasting = words.length === 0 ? prefix : [];
    for (const assignment of lasting) this.#builder.set(assignment.replace(/\W[^]*/, ''));
    for (const { source } of words) {
      if (/^\{\w+\}$/.test(source)) this.#builder.set(source.slice(1, -1));
    }
    this.#builder.addCommand(words, { ...around, ...input, prefix });
    rest();
  }

  /**
   * Records the files, and returns what the grammar files under a redirect although it belongs to
   * the command: further words, and after a here-document the `rest` of the line.
   */
  #redirects(nodes: Syntax[], around: Inherited) {
    let { piped, input } = around;
    const words: Word[] = [];
    const later: Syntax[] = [];
    const take = (group: Syntax[]) => {
      for (const child of group) this.#visit(child, around);
      return this.#word(group);
    };
    const queue = [...nodes];
    for (const node of queue) {
      const { type, children } = node;
      const operator = children.find((child) => /^[<>&]/.test(child.type))?.type ?? '';
      if (type === 'heredoc_redirect') {
        input = this.#document(node, around);
        for (const child of children) {
          if (child.field === 'argument') words.push(take([child]));
          else if (child.field === 'redirect') queue.push(child);
          else if (!child.type.startsWith('heredoc_')) later.push(child);
        }
      } else if (type === 'file_redirect' || type === 'herestring_redirect') {
        const operands = children.filter((child) => !/^(?:[<>&]|file_descriptor)/.test(child.type));
        const [target, ...more] = touching(operands).map(take);
        if (/\S\\\n\S/.test(node.text)) this.#doubt();
        words.push(...more);
        if (!target) continue;
        if (operator.endsWith('-')) words.push(target);
        else if (operator === '<<<') input = target.text;
        else if (operands[0]?.type === 'process_substitution') piped ||= operator === '<';
        else if (!(operator.endsWith('&') && /^(?:\d+-?|-)$/.test(target.text))) {
          this.#builder.addRedirect(operator.startsWith('<') ? 'read' : 'write', target);
        }
      } else later.push(node);
    }
    const rest = () => later.forEach((node) => this.#visit(node, around));
    return { words, rest, piped, input };
  }

  /** Returns the text of a here-document, once sure that bash would end it in the same place. */
  #document(node: Syntax, around: Inherited): string {
    const part = (type: string) => node.children.find((child) => child.type === type);
    const [start, body, end] = ['start', 'body', 'end'].map((name) => part(`heredoc_${name}`));
    const delimiter = start?.text.replace(/['"\\]/g, '') ?? '';
    const isQuoted = delimiter !== start?.text;
    const text = body?.text ?? '';
    const indent = part('<<-') ? /^\t+/ : /^/;
    const whole = node.text.slice(0, (end?.end ?? node.end) - node.start);
    const lines = (isQuoted ? whole : whole.replace(/\\[^]/g, (pair) => pair.replace('\\\n', '')))
      .split('\n')
      .map((line) => line.replace(indent, ''));
    if (lines.indexOf(delimiter, 1) !== lines.length - 1) this.#doubt();
    if (!isQuoted) this.#scan(text, around);
    return text;
  }

  /** Reads the substitutions in text that the grammar has left, or may have left, unread. */
  #scan(text: string, around: Inherited, more?: RegExp): void {
    if (!/[`$(]/.test(text)) return;
    const openers = new RegExp(`\\\\[^]|\`|\\$[({[]${more ? `|${more.source}` : ''}`, 'g');
    for (let found; (found = openers.exec(text));) {
      const closer = CLOSERS[found[0]];
      if (!closer) continue;
      const rest = text.slice(found.index);
      if (/^\$\{\w+\}/.test(rest)) continue;
      const length =
        closer === '`' ? this.#backticks(rest, around) : this.#enclosed(rest, closer, around);
      if (length === undefined) return this.#doubt();
      openers.lastIndex = found.index + length;
    }
  }

  #backticks(text: string, around: Inherited): number | undefined {
    const [whole, inner = ''] = /^`((?:\\[^]|[^\\`])*)`/.exec(text) ?? [];
    this.#read(inner.replace(/\\([\\`$])/g, '$1'), around);
    return whole?.length;
  }

  /** The substitution ends at the first closer with which it parses. */
  #enclosed(text: string, closer: string, around: Inherited): number | undefined {
    for (let end = 0, tries = 0; tries < MOST_CLOSERS_TRIED; tries++) {
      end = text.indexOf(closer, end) + 1;
      if (end === 0) break;
      const { root, hasError } = parse(this.parser, `: ${text.slice(0, end)}`, this.#deadline);
      const node = root.children[0]?.children[1];
      if (hasError || node?.text.length !== end || node.children.length === 0) continue;
      if (++this.#nesting > DEEPEST_NESTING) throw new TooComplex();
      this.#visit(node, around);
      this.#nesting--;
      return end;
    }
    return undefined;
  }

  #assignment({ children }: Syntax, around: Inherited): [string, Word] {
    for (const child of children) this.#visit(child, around);
    const name = /^\w*/.exec(children[0]?.text ?? '')?.[0] ?? '';
    return [name, this.#word(children.filter(({ field }) => field === 'value'))];
  }

  /** `export A=1` is only an assignment. With options or no names, it is a command as well. */
  #declaration({ children }: Syntax, around: Inherited): void {
    const args = children.slice(1);
    for (const { type, text } of args) if (type === 'variable_name') this.#builder.set(text);
    if (args.length > 0 && args.every(({ type }) => type.startsWith('variable_'))) return;
    const words = children.map((child) => this.#word([child]));
    this.#builder.addCommand(words, around);
  }

  #test(node: Syntax, around: Inherited): void {
    const leaves = (each: Syntax): Syntax[] =>
      /_expression$|^test_command$/.test(each.type) ? each.children.flatMap(leaves) : [each];
    const [bracket, ...rest] = leaves(node);
    // Between single brackets these are redirects and pipes, whatever the grammar says.
    const misread = rest.some(({ type }) => /^(?:[<>|&]|redirected)/.test(type));
    if (bracket?.type === '[' && misread) this.#doubt();
    const words = rest.map((leaf) =>
      leaf.type === leaf.text ? literal(leaf.text) : this.#word([leaf]),
    );
    this.#builder.addCommand([literal(bracket?.text ?? '['), ...words], around);
  }

  #word(nodes: Syntax[]): Word {
    return wordOf(nodes, this.home);
  }
}

/** Groups the nodes that have nothing between them, since the grammar splits some words. */
function touching(nodes: Syntax[]): Syntax[][] {
  const groups: Syntax[][] = [];
  for (const node of nodes) {
    const last = groups.at(-1);
    if (last?.at(-1)?.end === node.start) last.push(node);
    else groups.push([node]);
  }
  return groups;
}
