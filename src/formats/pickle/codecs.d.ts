declare module 'seek-bzip' {
  const Bunzip: {
    decode(input: { readByte(): number; eof(): boolean }, output: { writeByte(byte: number): void }): void;
  };
  export default Bunzip;
}

declare module 'lz4js' {
  const lz4: {
    decompressBlock(source: Uint8Array, target: Uint8Array, from: number, length: number, to: number): number;
  };
  export default lz4;
}
