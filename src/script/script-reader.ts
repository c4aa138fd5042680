import type {
  DataSource,
  HeaderColumn,
  Needs,
  ProjectFile,
  ScriptAnalysis,
  ScriptEnvironment,
  Supplies,
} from './analysis';

/** A module may name a file that names another. */
const MOST_ROUNDS = 24;
const MAY_USE_MODEL = /fit|train|cross_val|_curve|\.cv\b|\.predict|decision_function|\.backward\(/;
const IMPORT = /^[ \t]*(?:from +([\w.]+) +import +\(?\s*([\w, ]+)|import +([\w.]+))/gm;
const DEEPEST_IMPORT = 3;

/** A relative import starts from the importer if that is a package, and else from its parent. */
const absoluteNames = (name: string, importer: string) =>
  name.startsWith('.') ? [importer, importer.replace(/\.?\w+$/, '')].map((base) => base + name) : [name];

const importsOf = ([importer, text]: readonly [string, string]) =>
  [...text.matchAll(IMPORT)]
    .flatMap(([, from, names, whole]) =>
      whole ? [whole] : [from, ...names.split(',').map((name) => `${from}.${name.trim().split(' ')[0]}`)],
    )
    .flatMap((name) => absoluteNames(name, importer));

/** Analyses one script, fetching the headers and the project's other files that it turns out to need, once each. */
export class ScriptReader {
  private readonly headers = new Map<string, readonly HeaderColumn[] | null>();
  private readonly modules = new Map<string, ProjectFile | null>();
  private readonly writers = new Map<string, readonly ProjectFile[]>();
  private callers?: readonly ProjectFile[];
  private readonly importedTexts = new Map<string, string>();

  /** `importedText` reads a module of the project with no help from the worker, which most Python files never need. */
  constructor(
    private readonly supply: (needs: Needs) => Promise<Supplies>,
    private readonly importedText: (name: string) => Promise<string | undefined> = () =>
      Promise.resolve(undefined),
  ) {}

  /** What has been fetched so far. */
  readonly environment: Required<ScriptEnvironment> = {
    header: (source) => this.headers.get(JSON.stringify(source)) ?? undefined,
    module: (name) => this.modules.get(name) ?? undefined,
    writers: (name) => this.writers.get(name) ?? [],
    callers: () => this.callers ?? [],
    mayLookFurther: () => true,
  };

  /** Whether the texts, or the project's modules that they import, have a word that goes with training. */
  private async mayUseModel(
    texts: readonly (readonly [module: string, text: string])[],
    depth = 0,
  ): Promise<boolean> {
    if (texts.some(([, text]) => MAY_USE_MODEL.test(text))) return true;
    const names = depth < DEEPEST_IMPORT ? [...new Set(texts.flatMap(importsOf))] : [];
    for (const name of names)
      if (!this.importedTexts.has(name)) this.importedTexts.set(name, (await this.importedText(name)) ?? '');
    const imported = names
      .map((name) => [name, this.importedTexts.get(name)!] as const)
      .filter(([, text]) => text);
    return imported.length > 0 && this.mayUseModel(imported, depth + 1);
  }

  async analyze(cells: readonly string[]): Promise<ScriptAnalysis> {
    if (!(await this.mayUseModel(cells.map((cell) => ['', cell]))))
      return { fits: [], loaded: [], mentions: [] };
    // The parser and its tables are the larger part of the extension, and most Python files never need them.
    const { analyzeScript } = await import('./analyze');
    for (let round = 1; ; round++) {
      const sources = new Map<string, DataSource>();
      const [modules, written] = [new Set<string>(), new Set<string>()];
      const asked = { wantsCallers: false, isPutOff: false };
      const isSupplied = () => sources.size + modules.size + written.size === 0 && !asked.wantsCallers;
      const analysis = analyzeScript(cells, {
        header: (source) => {
          const key = JSON.stringify(source);
          if (!this.headers.has(key)) sources.set(key, source);
          return this.environment.header(source);
        },
        module: (name) => {
          if (!this.modules.has(name)) modules.add(name);
          return this.environment.module(name);
        },
        writers: (name) => {
          if (!this.writers.has(name)) written.add(name);
          return this.environment.writers(name);
        },
        callers: () => ((asked.wantsCallers = !this.callers), this.environment.callers()),
        mayLookFurther: () => isSupplied() || !(asked.isPutOff = true),
      });
      if (isSupplied() || round === MOST_ROUNDS) return analysis;
      const needs = { sources: [...sources.values()], modules: [...modules], written: [...written] };
      const supplies = await this.supply({ ...needs, wantsCallers: asked.wantsCallers });
      [...sources.keys()].forEach((key, at) => this.headers.set(key, supplies.headers[at]));
      needs.modules.forEach((name, at) => this.modules.set(name, supplies.modules[at]));
      needs.written.forEach((name, at) => this.writers.set(name, supplies.writers?.[at] ?? []));
      if (asked.wantsCallers) this.callers = supplies.callers ?? [];
      const { headers, writers = [], callers = [] } = supplies;
      const isNew = [...headers, ...supplies.modules, ...writers.flat(), ...callers].some(Boolean);
      if (!isNew && !asked.isPutOff) return analysis;
    }
  }
}
