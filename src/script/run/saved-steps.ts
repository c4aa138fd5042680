import type { SavedTransformer } from '../../core/prepare/recipe';
import { isWide, withColumns, type Data, type Term } from '../frames/data';

/** Which fitted transformers made which values, and which of those transformers the script goes on to save. */
export class SavedSteps {
  private readonly origins = new Map<
    Term,
    { fitted: Data; output: number; outputCount: number; inputs: Term }
  >();
  private readonly files = new Map<Data, SavedTransformer>();

  /** The same result, with each column marked as an output of the transformer that was fitted on `fitted`. */
  mark(fitted: Data, input: Data, result: Data): Data {
    if (input.rest || [...input.columns, ...result.columns].some((column) => isWide(column) || column.maybe))
      return result;
    const inputs: Term = { op: 'list', args: input.columns.map(({ value }) => value) };
    const columns = result.columns.map((column, output) => {
      const value = { ...column.value };
      this.origins.set(value, { fitted, output, outputCount: result.columns.length, inputs });
      return { ...column, value };
    });
    return withColumns(result, columns);
  }

  noteSaved(fitted: Data, transformer: SavedTransformer): void {
    this.files.set(fitted, transformer);
  }

  get isEmpty(): boolean {
    return this.files.size === 0;
  }

  /** The term as one that a saved transformer can give, if it is such. */
  fromFile(term: Term): Term | undefined {
    const origin = this.origins.get(term);
    const transformer = origin && this.files.get(origin.fitted);
    if (!transformer) return undefined;
    const { output, outputCount, inputs } = origin;
    return { op: 'saved', transformer, output, outputCount, args: [{ ...term }, inputs] };
  }
}
