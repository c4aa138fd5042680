/** As pandas names them: "Unnamed: 3" for a blank, "age.1" for a second "age". */
export function distinctNames(names: readonly string[]): string[] {
  const filled = names.map((name, at) => name || `Unnamed: ${at}`);
  const taken = new Set(filled);
  const repeats = new Map<string, number>();
  return filled.map((name) => {
    let repeat = repeats.get(name) ?? 0;
    while (repeat > 0 && taken.has(`${name}.${repeat}`)) repeat++;
    repeats.set(name, repeat + 1);
    const distinct = repeat === 0 ? name : `${name}.${repeat}`;
    taken.add(distinct);
    return distinct;
  });
}
