import type { NetworkSettings } from '../../config/networks';
import type { GroupErrors } from '../../core/fairness/mistakes';
import type { Medium } from '../../core/model/model';
import type { Audit, OnAudit } from '../../protocol/audit';
import type { OutputContext } from '../fairness/contract';

/** An image or text model, with what the config says of it. */
export interface NetworkSpec extends NetworkSettings {
  readonly model: string;
  readonly medium: Medium;
  /** Those that were found beside it, such as `config.json`. */
  readonly sideFiles: readonly string[];
  readonly seed?: number;
}

/** One image or text to explain, with no audit around it. */
export interface Specimen extends NetworkSpec {
  /** The image's path, or the text itself. */
  readonly input: string;
}

/** A specimen, or else a row of an audit. For the panel, the host supplies the specimen or the audit. */
export interface SpecimenSource {
  readonly specimen?: Specimen;
  readonly audit?: Audit;
  readonly row?: number;
}

/** A method that works on one image or text. `class` is a name or an index; the likeliest where absent. */
export interface OnSpecimen<Result, Params = unknown> {
  params: Params & SpecimenSource & { readonly class?: string | number };
  result: Result;
}

export interface Mistake {
  /** Of the data file. */
  readonly row: number;
  /** The path or the text, as the file has it. */
  readonly input: string;
  readonly label: string;
  /** The class decided on, which a threshold may make another than the likeliest. */
  readonly answer: string;
}

export interface MistakesResult {
  readonly medium: Medium;
  /** The error rate of all rows. */
  readonly overall: number;
  /** The worst few, worst first. */
  readonly groups: readonly GroupErrors[];
  /** The one whose mistakes are listed, and how many rows those are in all. */
  readonly group: number;
  readonly count: number;
  /** For a yes or no, those that the model was surest of come first. */
  readonly mistakes: readonly Mistake[];
  readonly context: OutputContext;
}

export interface MediaMethods {
  mistakes: OnAudit<
    MistakesResult,
    { readonly group?: number; readonly offset?: number; readonly limit?: number }
  >;
}
