import { unescape } from 'node:querystring';

const HIVE_NULL = '__HIVE_DEFAULT_PARTITION__';

function folderValues(path: string): [name: string, text: string | null][] {
  return path
    .split('/')
    .slice(0, -1)
    .flatMap((folder) => {
      const [, name, text] = /^([^=]+)=(.*)$/.exec(folder) ?? [];
      return name ? [[unescape(name), text === HIVE_NULL || text === '' ? null : unescape(text)]] : [];
    });
}

/** For each path, the cells that its `year=2024/` folders stand for: numbers where all of a column's are. */
export function partitionValues(paths: readonly string[]): [name: string, value: string | number | null][][] {
  const values = paths.map(folderValues);
  const isNumber = (text: string) => /^-?\d{1,15}(\.\d+)?$/.test(text);
  const textual = new Set(
    values.flat().flatMap(([name, text]) => (text === null || isNumber(text) ? [] : name)),
  );
  return values.map((cells) =>
    cells.map(([name, text]) => [name, text === null || textual.has(name) ? text : Number(text)]),
  );
}
