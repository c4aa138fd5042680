import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sourceOfChunks } from '../../../src/formats/pickle/byte-source';

test('chunks read in any order as if they were joined', () => {
  const ranges = fc.array(fc.tuple(fc.nat(), fc.nat()));
  fc.assert(
    fc.property(fc.array(fc.uint8Array()), ranges, (chunks, picks) => {
      const joined = new Uint8Array(Buffer.concat(chunks));
      const source = sourceOfChunks(chunks);
      expect(source.length).toBe(joined.length);
      for (const pick of picks) {
        const [start, end] = pick.map((at) => at % (joined.length + 1)).sort((a, b) => a - b);
        const target = new Uint8Array(end - start);
        source.copy(start, target);
        expect(target).toEqual(joined.subarray(start, end));
      }
    }),
  );
});
