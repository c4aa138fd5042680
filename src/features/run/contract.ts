export interface Watched {
  /** The project, which the observation is kept in. */
  readonly root: string;
  /** The folder that the probe wrote to. */
  readonly recordings: string;
  /** The notebook whose cells were run, if any, with their text if that was in a live kernel. */
  readonly notebook?: { readonly path: string; readonly cells?: readonly string[] };
  /** Code that was edited after this time, in milliseconds, may not be what ran. */
  readonly startedAt?: number;
}

export interface SeenModel {
  readonly title: string;
  /** How many people it can be audited on. */
  readonly people?: number;
  /** Why it cannot be audited, or else why it cannot be explained. */
  readonly problem?: string;
  /** The captured model, where only Python can run it. */
  readonly pythonFile?: string;
}

export interface Seen {
  readonly processes: number;
  /** Absent where there was nothing to keep. */
  readonly folder?: string;
  /** The interpreter that fitted the models. */
  readonly python?: string;
  readonly models: readonly SeenModel[];
  /** What went wrong inside the probe. */
  readonly faults: readonly string[];
}

export interface RunMethods {
  /** Turns the probe's recordings into an observation, and keeps that. */
  observe: { params: Watched; result: Seen };
}
