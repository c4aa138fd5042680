import * as z from 'zod';
import { InputError } from '../core/errors';

const Notebook = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: z.union([z.string(), z.array(z.string())]) })),
});

/** The code cells of an .ipynb file. */
export function notebookCells(json: string): string[] {
  let notebook;
  try {
    notebook = Notebook.parse(JSON.parse(json));
  } catch {
    throw new InputError(
      'This is not a Jupyter notebook of format 4: it should be JSON with a list of cells.',
    );
  }
  return notebook.cells
    .filter((cell) => cell.cell_type === 'code')
    .map(({ source }) => [source].flat().join(''));
}

/** The notebook with these code cells in place of its own. All else stays. */
export function withCells(json: string, cells: readonly string[]): string {
  const notebook = JSON.parse(json) as z.infer<typeof Notebook>;
  notebook.cells
    .filter((cell) => cell.cell_type === 'code')
    .forEach((cell, at) => (cell.source = cells[at].split(/(?<=\n)/).filter(Boolean)));
  return `${JSON.stringify(notebook, null, 1)}\n`;
}
