import type { NetworkSettings } from '../config/networks';
import type { Medium } from '../core/model/model';
import type { Audit } from './audit';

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

// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface MediaMethods {}
