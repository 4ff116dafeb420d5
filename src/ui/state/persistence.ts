import { readPreference, writePreference } from "../kit/preference.ts";

/** Asks the browser not to evict this site's data. A refusal, or a browser without the means, is no error. */
export async function askForPersistence(): Promise<void> {
  writePreference("asked-to-persist", "yes", "sessionStorage");
  if (isSecureContext) await navigator.storage.persist().catch(() => false);
}

/** Once a visit, since Firefox puts the question to the user. */
export function askForPersistenceOnce(): void {
  if (!readPreference("asked-to-persist", "sessionStorage")) void askForPersistence();
}
