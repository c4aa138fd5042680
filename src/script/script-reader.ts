import type { DataSource, HeaderColumn, ScriptAnalysis } from './analysis';

export interface Needs {
  readonly sources: readonly DataSource[];
  readonly modules: readonly string[];
}

/** Null for what does not exist. */
export interface Supplies {
  readonly headers: readonly (readonly HeaderColumn[] | null)[];
  readonly modules: readonly (string | null)[];
}

/** A module may name a file that names another. */
const MOST_ROUNDS = 6;
const MAY_USE_MODEL = /fit|train|cross_val|_curve|\.cv\b|\.predict|decision_function/;

/** Analyses one script, fetching the headers and sibling modules that it turns out to need, once each. */
export class ScriptReader {
  private readonly headers = new Map<string, readonly HeaderColumn[] | null>();
  private readonly modules = new Map<string, string | null>();

  constructor(private readonly supply: (needs: Needs) => Promise<Supplies>) {}

  /** What has been fetched so far. */
  readonly environment = {
    header: (source: DataSource) => this.headers.get(JSON.stringify(source)) ?? undefined,
    module: (name: string) => this.modules.get(name) ?? undefined,
  };

  async analyze(cells: readonly string[]): Promise<ScriptAnalysis> {
    if (!cells.some((cell) => MAY_USE_MODEL.test(cell))) return { fits: [], loaded: [], mentions: [] };
    // The parser and its tables are the larger part of the extension, and most Python files never need them.
    const { analyzeScript } = await import('./analyze');
    for (let round = 1; ; round++) {
      const sources = new Map<string, DataSource>();
      const modules = new Set<string>();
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
      });
      if (sources.size + modules.size === 0 || round === MOST_ROUNDS) return analysis;
      const supplies = await this.supply({ sources: [...sources.values()], modules: [...modules] });
      [...sources.keys()].forEach((key, at) => this.headers.set(key, supplies.headers[at]));
      [...modules].forEach((name, at) => this.modules.set(name, supplies.modules[at]));
      if ([...supplies.headers, ...supplies.modules].every((supplied) => supplied === null)) return analysis;
    }
  }
}
