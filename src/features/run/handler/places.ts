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
  const ranked = cells.map((source, cell) => {
    const own = linesOf(source).map((each) => each.trim());
    const place = own.indexOf(text, own[line - 1] === text ? line - 1 : 0);
    const shared = lines.filter((each) => own.includes(each.trim())).length;
    return { cell, line: place < 0 ? line : place + 1, merit: 2 * shared - own.length, hasLine: place >= 0 };
  });
  const [best] = ranked.sort((a, b) => +b.hasLine - +a.hasLine || b.merit - a.merit || b.cell - a.cell);
  return { cell: best.cell, line: best.line, text };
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
      return notebookCells?.length && cells[file]
        ? { file: portablePath(root, notebook!.path), ...placeInCells(cells[file], line, notebookCells) }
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
