import { basename, resolve } from 'node:path';
import type { CodePlace } from '../../../config/observation';
import type { Recording, RunEvent, Site } from '../../../core/observe/recording';
import { portablePath } from '../../../runtime/observations';
import { isNotebook, readCells } from '../../../runtime/script-cells';
import type { Watched } from '../contract';

const linesOf = (text: string) => text.split(/\r\n?|\n/);

/** A kernel rewrites magics and drops blank lines at the top, so a cell is known by the lines that it shares. */
function placeInCells(ran: string, line: number, cells: readonly string[]) {
  const lines = linesOf(ran);
  const text = lines[line - 1]?.trim() ?? '';
  const scored = cells.map((cell, at) => {
    const own = linesOf(cell).map((each) => each.trim());
    const shared = lines.filter((each) => own.includes(each.trim())).length;
    const place = own.indexOf(text, own[line - 1] === text ? line - 1 : 0);
    return { cell: at, line: place + 1, text, merit: place < 0 ? -Infinity : 2 * shared - own.length };
  });
  const { merit, ...best } = scored.sort((a, b) => b.merit - a.merit || b.cell - a.cell).at(0) ?? {
    merit: -Infinity,
  };
  return merit === -Infinity || !('cell' in best)
    ? { cell: Math.max(0, cells.length - 1), line: 1, text }
    : best;
}

/** Finds the probe's sites in the project's files. Code that has no file, such as a string given to `exec`, has no place. */
export async function placeFinder({ events, folder, cells, code }: Recording, { root, notebook }: Watched) {
  const notebookCells = notebook && (notebook.cells ?? (await readCells(notebook.path)));
  const texts = new Map<string, string[]>();
  for (const file of new Set(events.flatMap(({ sites }) => sites.map((site) => site.file)))) {
    const path = resolve(folder, file);
    const [text] = code.includes(path) || !notebook ? await readCells(path).catch(() => []) : [];
    if (text !== undefined) texts.set(file, linesOf(text));
  }
  return (sites: readonly Site[]): CodePlace[] =>
    sites.flatMap(({ file, line }) => {
      const text = texts.get(file)?.[line - 1]?.trim();
      if (text !== undefined) return { file: portablePath(root, resolve(folder, file)), cell: 0, line, text };
      return notebookCells && cells[file]
        ? { file: portablePath(root, notebook.path), ...placeInCells(cells[file], line, notebookCells) }
        : [];
    });
}

export const placeText = ({ file, cell, line }: CodePlace): string =>
  `${isNotebook(file) ? `cell ${cell + 1}, ` : ''}line ${line} of ${basename(file)}`;

/** A cell that is run again replaces the models and measures of its earlier runs. The rows that it made may live on. */
export function withoutEarlierRuns(
  events: readonly RunEvent[],
  placesOf: (sites: readonly Site[]) => CodePlace[],
): RunEvent[] {
  const cellOf = ({ sites }: RunEvent) => placesOf(sites).at(-1)?.cell;
  const latest = new Map(events.map((event) => [cellOf(event), event.execution]));
  return events.filter(
    (event) =>
      !['fit', 'scoring', 'metric'].includes(event.kind) || event.execution === latest.get(cellOf(event)),
  );
}
