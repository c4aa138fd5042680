const IN_SET_UP = new Set(
  'label positive data held-out threshold top within protected adverse favourable score prediction'.split(
    ' ',
  ),
);
const IN_CONFIG = new Set(
  'model features legitimate distance neighbours period date-order classes'.split(' '),
);

/** Messages point to the command line's flags, as in "(--label)". This points to the editor's way instead. */
export const withoutFlags = (message: string): string =>
  message.replace(/ \(--([a-z-]+)(, --[a-z-]+)*\)/g, (_, flag: string) => {
    if (IN_SET_UP.has(flag)) return ' (Evenhand: Change Set-up)';
    const key = flag.replace(/-./g, (next) => next[1].toUpperCase());
    return IN_CONFIG.has(flag) ? ` ("${key}" in evenhand.json)` : '';
  });
