import type { AsyncBuffer, ColumnMetaData, SchemaTree } from 'hyparquet';
import { assembleColumn } from 'hyparquet/src/assemble.js';
import { DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { getTreePath, isFlatColumn } from 'hyparquet/src/schema.js';
import { spell, type ColumnBuilder } from '../table/column-builder';
import { pagesOf, type Chunk, type Page } from './pages';
import { withTimeLimit } from '../time-limit';

/** Damage can send a decoder or decompressor round a loop for ever. Sound data needs a small part of this. */
const ALLOWED_MS = { least: 5000, perValue: 0.01, perByte: 0.001 };

interface Part {
  readonly file: AsyncBuffer;
  readonly schema: SchemaTree;
}

async function chunkOf({ file, schema }: Part, metadata: ColumnMetaData): Promise<Chunk> {
  // Some writers give 0 for a dictionary that is absent.
  const from = Number(metadata.dictionary_page_offset || metadata.data_page_offset);
  const bytes = new Uint8Array(await file.slice(from, from + Number(metadata.total_compressed_size)));
  return { bytes, metadata, schemaPath: getTreePath(schema, metadata.path_in_schema) };
}

/** Fills table rows `start` to `end` from the top of a row group, given the leaves of one of its columns. */
export async function readColumn(
  part: Part,
  leaves: readonly ColumnMetaData[],
  start: number,
  end: number,
  builder: ColumnBuilder,
): Promise<void> {
  if (leaves.length === 0) throw endsEarly(builder);
  const chunks: Chunk[] = [];
  let ms = ALLOWED_MS.least;
  for (const metadata of leaves) {
    const chunk = await chunkOf(part, metadata);
    chunks.push(chunk);
    ms += ALLOWED_MS.perValue * (end - start) + ALLOWED_MS.perByte * chunk.bytes.length;
  }
  withTimeLimit(ms, () => {
    if (isFlatColumn(chunks[0].schemaPath)) fillFlat(chunks[0], start, end, builder);
    else nestedCells(chunks, end - start, builder).forEach((cell, at) => builder.append(start + at, cell));
  });
}

/** The dictionary of a column's first page, which for a pandas categorical is all of its categories in order. */
export async function dictionaryOf(part: Part, leaf: ColumnMetaData): Promise<string[] | undefined> {
  const chunk = await chunkOf(part, leaf);
  return withTimeLimit(ALLOWED_MS.least + ALLOWED_MS.perByte * chunk.bytes.length, () => {
    const [page] = pagesOf(chunk);
    return page?.indexes && Array.from(page.values as ArrayLike<unknown>, spell);
  });
}

const endsEarly = ({ name }: ColumnBuilder) => new Error(`column "${name}" ends early`);

function fillFlat(chunk: Chunk, start: number, end: number, builder: ColumnBuilder): void {
  let row = start;
  for (const page of pagesOf(chunk)) {
    const picks = picksOf(page, Math.min(page.count, end - row));
    builder.appendPicked(row, page.values, picks);
    row += picks.length;
    if (row === end) return;
  }
  throw endsEarly(builder);
}

/** For each of a page's first rows, its place in the page's values, or -1. */
function picksOf({ definitionLevels, indexes, values, count }: Page, rowCount: number): Int32Array {
  if (indexes?.length === count) return indexes.subarray(0, rowCount);
  const picks = new Int32Array(rowCount);
  const isRequired = definitionLevels.length === 0;
  let taken = 0;
  for (let row = 0; row < rowCount; row++) {
    if (isRequired || definitionLevels[row] === 1) picks[row] = indexes ? indexes[taken++] : taken++;
    else picks[row] = -1;
  }
  if (taken > (indexes ?? values).length) throw new Error('a page has too few values');
  return picks;
}

function nestedCells(chunks: readonly Chunk[], rowCount: number, builder: ColumnBuilder): unknown[] {
  const leaves = chunks.map((chunk) => {
    const pages = [...pagesOf(chunk)];
    const repetitionLevels = Buffer.concat(pages.map((page) => page.repetitionLevels));
    const repeats = repetitionLevels.reduce((sum, level) => sum + Math.sign(level), 0);
    if (Number(chunk.metadata.num_values) - repeats < rowCount) throw endsEarly(builder);
    const definitionLevels = Buffer.concat(pages.map((page) => page.definitionLevels));
    const data = pages.map(({ values, indexes }) =>
      indexes ? Array.from(indexes, (index): unknown => values[index]) : values,
    );
    const path = chunk.metadata.path_in_schema.join('.');
    return [path, { skipped: 0, data, definitionLevels, repetitionLevels }] as const;
  });
  return assembleColumn(chunks[0].schemaPath[1], new Map(leaves), DEFAULT_PARSERS, 0, rowCount);
}
