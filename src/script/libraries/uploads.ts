import { aliases, type Call, type Functions } from '../run/call';
import { PyObject, Text, type Value } from '../run/values';

/** What Colab's `files.upload()` gives. A file's contents stand for its name. */
class Uploads extends PyObject {
  override item(key: Value): Value | undefined {
    return key instanceof Text ? key : undefined;
  }
}

export const UPLOADS: Functions = {
  'google.upload': () => new Uploads(),
  ...aliases('io.BytesIO io.StringIO', ({ args: [contents] }: Call) =>
    contents instanceof Text && !contents.value.includes('\n') ? contents : undefined,
  ),
};
