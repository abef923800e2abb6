// Unsaved answers rest in this browser, so that they outlive a reload, a lapsed session and a lost
// connection. A draft holds labels, offsets and the reader's note, never the report.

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

guarded(() => {
  for (const name of Object.keys(localStorage).filter((name) => name.startsWith(PREFIX))) {
    const key = name.slice(PREFIX.length);
    if (!(Date.now() - loadDraft(key)?.savedAt < KEPT_FOR)) dropDraft(key);
  }
});
