// hyparquet decodes the pages, but it believes every size and count in them, so they are walked here.
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import type {
  ColumnMetaData,
  Compressors,
  DataPageHeader,
  DecodedArray,
  PageHeader,
  SchemaTree,
} from 'hyparquet';
import { compressors as decompressors } from 'hyparquet-compressors';
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { decompressPage, readDataPage } from 'hyparquet/src/datapage.js';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from 'hyparquet/src/schema.js';
import { readVarInt } from 'hyparquet/src/thrift.js';

/** One leaf column of one row group. */
export interface Chunk {
  readonly bytes: Uint8Array;
  readonly metadata: ColumnMetaData;
  readonly schemaPath: SchemaTree[];
}

export interface Page {
  /** How many cells it has, missing ones included. */
  readonly count: number;
  /** Each is empty where the schema leaves no choice. */
  readonly definitionLevels: Uint8Array;
  readonly repetitionLevels: Uint8Array;
  /** The cells that are present; or, with `indexes`, the dictionary that they are picked from. */
  readonly values: DecodedArray;
  readonly indexes?: Int32Array;
}

type Decoder = Parameters<typeof convert>[1];

/** Some writers understate a chunk's size, so a page up to this size is believed whatever the footer says. */
const PLAUSIBLE_PAGE_BYTES = 1 << 26;
/** Writers may fill up the last run past the page's end. */
const MOST_PADDING = 1 << 16;
const MAX_DEPTH = 255;
const LENGTH_BYTES = 4;
const BOOLEANS = [false, true];

const compressors: Compressors = {
  ...decompressors,
  GZIP: (bytes, size) => gunzipSync(bytes, { maxOutputLength: size || 1 }),
  BROTLI: (bytes, size) => brotliDecompressSync(bytes, { maxOutputLength: size || 1 }),
};

const readerOf = ({ buffer, byteOffset, length }: Uint8Array) => ({
  view: new DataView(buffer, byteOffset, length),
  offset: 0,
});

function within(count: number | undefined, most: number, what: string): number {
  if (Number.isInteger(count) && count! >= 0 && count! <= most) return count!;
  throw new Error(`a page has an impossible ${what}`);
}

export function* pagesOf({ bytes, metadata, schemaPath }: Chunk): Iterable<Page> {
  const { type, codec, path_in_schema: pathInSchema } = metadata;
  const { element } = schemaPath.at(-1)!;
  const decoder = { type, codec, pathInSchema, element, schemaPath, compressors, parsers: DEFAULT_PARSERS };
  const mostBytes = Math.max(Number(metadata.total_uncompressed_size), PLAUSIBLE_PAGE_BYTES);
  const reader = readerOf(bytes);
  let dictionary: DecodedArray = [];
  for (let left = Number(metadata.num_values); left > 0;) {
    const header = parquetHeader(reader);
    const end = reader.offset + within(header.compressed_page_size, bytes.length - reader.offset, 'size');
    const size = within(header.uncompressed_page_size, mostBytes, 'size');
    if (header.type === 'DICTIONARY_PAGE') {
      within(header.dictionary_page_header?.num_values, type === 'BOOLEAN' ? 2 : size, 'count');
      dictionary = convert(readPage(reader, header, decoder, undefined, 0).data!, decoder);
      continue;
    }
    const count = within((header.data_page_header_v2 ?? header.data_page_header)?.num_values, left, 'count');
    const { rest, present, ...levels } = splitLevels(
      bytes.subarray(reader.offset, end),
      header,
      count,
      decoder,
    );
    yield { count, ...levels, ...readValues(rest, header, present, dictionary, decoder) };
    left -= count;
    reader.offset = end;
  }
}

/** A data page's levels, how many values they promise, and those values' bytes. */
function splitLevels(body: Uint8Array, header: PageHeader, count: number, { codec, schemaPath }: Decoder) {
  const { data_page_header_v2: v2, uncompressed_page_size: size } = header;
  // The second version of pages leaves the levels uncompressed, and gives their lengths in the header.
  let rest = v2 ? body : decompressPage(body, size, codec, compressors);
  const takeLevels = (deepest: number, byteCount = 0) => {
    const levels = new Uint8Array(within(deepest, MAX_DEPTH, 'depth') && count);
    if (deepest > 0 && !v2) {
      byteCount = readerOf(rest).view.getUint32(0, true);
      rest = rest.subarray(LENGTH_BYTES);
    }
    readRuns(rest, 32 - Math.clz32(deepest), levels);
    rest = rest.subarray(within(byteCount, rest.length, 'size'));
    return levels;
  };
  const defined = getMaxDefinitionLevel(schemaPath);
  const repetitionLevels = takeLevels(getMaxRepetitionLevel(schemaPath), v2?.repetition_levels_byte_length);
  const definitionLevels = takeLevels(defined, v2?.definition_levels_byte_length);
  let present = count;
  if (defined > 1 || definitionLevels.includes(0)) {
    for (let at = 0; at < count; at++) if (definitionLevels[at] !== defined) present--;
  }
  if (v2?.is_compressed && present > 0) {
    rest = decompressPage(rest, size - (body.length - rest.length), codec, compressors);
  }
  return { definitionLevels, repetitionLevels, present, rest };
}

function readValues(
  bytes: Uint8Array,
  header: PageHeader,
  count: number,
  dictionary: DecodedArray,
  decoder: Decoder,
): Pick<Page, 'values' | 'indexes'> {
  if (count === 0) return { values: [] };
  const { encoding } = (header.data_page_header_v2 ?? header.data_page_header)!;
  if (encoding !== 'RLE' && !encoding.endsWith('_DICTIONARY')) {
    // Without a schema path, hyparquet looks for no levels.
    const bare = { num_values: count, encoding } as DataPageHeader;
    return { values: convert(readDataPage(bytes, bare, { ...decoder, schemaPath: [] }).dataPage, decoder) };
  }
  const indexes = new Int32Array(count);
  if (encoding === 'RLE') {
    readRuns(bytes.subarray(LENGTH_BYTES), 1, indexes);
    return { values: BOOLEANS, indexes };
  }
  readRuns(bytes.subarray(1), within(bytes[0], 32, 'index'), indexes);
  const { length } = dictionary;
  for (let at = 0; at < count; at++) {
    if (indexes[at] >>> 0 >= length) throw new Error('a page points past its dictionary');
  }
  return { values: dictionary, indexes };
}

/** Unpacks runs of `width`-bit numbers. hyparquet would follow a damaged length for billions of steps. */
function readRuns(bytes: Uint8Array, width: number, output: Uint8Array | Int32Array): void {
  if (width === 0) return;
  const reader = readerOf(bytes);
  for (let left = output.length; left > 0;) {
    const header = readVarInt(reader);
    const [isPacked, length] = [header & 1, header >>> 1];
    left -= within(isPacked ? 8 * length : length, left + MOST_PADDING, 'run');
    reader.offset += isPacked ? length * width : Math.ceil(width / 8);
  }
  readRleBitPackedHybrid(readerOf(bytes), width, output, bytes.length);
}
