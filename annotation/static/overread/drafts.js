// Unsaved answers rest in this browser, so that they outlive a reload, a lapsed session and a lost
// connection. A draft holds answers, offsets and the reader's note, never the report.

const PREFIX = "overread-draft:";
const KEPT_FOR = 7 * 24 * 60 * 60 * 1000;

// A browser may forbid storage, and reading must go on without it.
function guarded(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

export const loadDraft = (key) => guarded(() => JSON.parse(localStorage.getItem(PREFIX + key)));
export const saveDraft = (key, draft) =>
  guarded(() => localStorage.setItem(PREFIX + key, JSON.stringify({ ...draft, savedAt: Date.now() })));
export const dropDraft = (key) => guarded(() => localStorage.removeItem(PREFIX + key));

// Pairs of key and draft.
export function draftsUnder(prefix) {
  const names = guarded(() => Object.keys(localStorage)) ?? [];
  const keys = names.filter((name) => name.startsWith(PREFIX + prefix)).map((name) => name.slice(PREFIX.length));
  return keys.map((key) => [key, loadDraft(key) ?? {}]);
}

for (const [key, { savedAt }] of draftsUnder("")) {
  if (!(Date.now() - savedAt < KEPT_FOR)) dropDraft(key);
}
