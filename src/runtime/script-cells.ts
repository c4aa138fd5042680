import { blaming } from '../core/errors';
import { readText } from './files';

/** Notebooks carry their outputs, pictures included. */
export const MAX_SCRIPT_BYTES = 64 * 2 ** 20;

export const isNotebook = (script: string): boolean => /\.ipynb$/i.test(script);

/** A notebook's code cells, or a script as one cell. */
export const readCells = (script: string): Promise<string[]> =>
  blaming(script, async () => {
    const text = await readText(script, MAX_SCRIPT_BYTES);
    return isNotebook(script) ? (await import('../script/notebook')).notebookCells(text) : [text];
  });
