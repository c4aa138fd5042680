import { basename } from 'node:path';
import { loadTable } from '../../runtime/load-table';
import type { ReadOptions } from '../../formats/table/options';
import type { LoadedTable } from '../../formats/table/reading';
import { isObserved } from '../../protocol/audit-files';
import type { Request } from '../request';
import { cachedObserved } from './observed';

export function cachedTable(path: string, read: ReadOptions = {}, request: Request) {
  const compute = async () => {
    const { index, ...loaded }: LoadedTable = isObserved({ data: path })
      ? { table: (await cachedObserved(path, request)).table, notes: [] }
      : await loadTable(path, read, request.stage(`Reading ${basename(path)}`));
    const { table } = loaded;
    return { ...loaded, withIndex: index ? { ...table, columns: [index, ...table.columns] } : table };
  };
  return request.cache.get({ key: ['table', read], files: [path], compute }, request.job);
}
