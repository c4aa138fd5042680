import { isBlank, sameCells } from './grid-row';
import type { Layout } from './layout';

/** Data rows, each with a cell for every name in the layout. */
export class RowBatch {
  readonly rows: string[][] = [];
  /** The line on which each row starts, from 0. */
  readonly lines: number[] = [];
  /** Rows of empty cells, and headers repeated where files were concatenated. Bare blank lines do not count. */
  skipped = 0;

  /** `share` is how much of the file has been read with this batch. */
  constructor(
    private readonly layout: Layout,
    readonly share: number,
  ) {}

  add(cells: string[], line: number): void {
    const { repeatable } = this.layout;
    const isEmpty = isBlank(cells[0]) && cells.every(isBlank);
    if (isEmpty || (repeatable && cells[0] === repeatable[0] && sameCells(repeatable, cells))) {
      this.skipped += Number(cells.length > 1);
    } else {
      this.rows.push(cells);
      this.lines.push(line);
    }
  }
}
