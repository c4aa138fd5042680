import { basename } from 'node:path';
import { loadTable } from '../../runtime/load-table';
import type { ReadOptions } from '../../formats/table/options';
import type { Request } from '../request';

export function cachedTable(path: string, read: ReadOptions = {}, request: Request) {
  const compute = async () => {
    const { index, ...loaded } = await loadTable(path, read, request.stage(`Reading ${basename(path)}`));
    const { table } = loaded;
    return { ...loaded, withIndex: index ? { ...table, columns: [index, ...table.columns] } : table };
  };
  return request.cache.get({ key: ['table', read], files: [path], compute }, request.job);
}
