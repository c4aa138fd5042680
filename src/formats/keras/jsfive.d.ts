declare module 'jsfive' {
  export class Dataset {
    readonly shape: number[];
    readonly dtype: unknown;
    readonly value: number[];
  }
  export class Group {
    readonly keys: string[];
    readonly attrs: Record<string, unknown>;
    /** Throws for a name that is absent. A link that leads nowhere gives null. */
    get(path: string): Group | Dataset | null;
  }
  export class File extends Group {
    constructor(bytes: ArrayBufferLike, name: string);
  }
}
