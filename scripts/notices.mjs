// The licences of all that the bundles contain, which most of them require to travel with the code.
import { readdir, readFile } from 'node:fs/promises';

/** onnxruntime's packages state their licence, but do not ship its text. */
const HOLDERS = {
  'onnxruntime-node': 'Microsoft Corporation',
  'onnxruntime-common': 'Microsoft Corporation',
};

async function noticeOf(folder) {
  const {
    name,
    version,
    license,
    author,
    homepage = '',
  } = JSON.parse(await readFile(`${folder}/package.json`, 'utf8'));
  const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  const texts = await Promise.all(files.map((file) => readFile(`${folder}/${file}`, 'utf8')));
  if (texts.length === 0 && license === 'MIT') {
    const holder = HOLDERS[name] ?? author?.name ?? author ?? `the authors of ${name}`;
    texts.push((await readFile('LICENSE', 'utf8')).replace(/^Copyright .*/m, `Copyright (c) ${holder}`));
  }
  return { title: `${name} ${version} (${license}) ${homepage}`.trim(), text: texts.join('\n\n') };
}

/** `results` are esbuild's, with metafiles. */
export async function noticesOf(results) {
  const files = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  // jsfive ships with its dependency already bundled.
  for (const folder of folders)
    if (folder.endsWith('/jsfive')) folders.add(folder.replace(/jsfive$/, 'pako'));
  const titles = new Map();
  for (const { title, text } of await Promise.all([...folders].sort().map(noticeOf)))
    titles.set(text, `${titles.get(text) ?? ''}${title}\n`);
  return [...titles].map(([text, title]) => `${title}\n${text}`).join(`\n\n${'='.repeat(80)}\n\n`);
}
