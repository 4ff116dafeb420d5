/** The whole database as plain data: its version, and each store's `[key, value]` pairs. */
export function dumpDatabase(page) {
  return page.evaluate(async () => {
    const settled = (request) =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    const db = await settled(indexedDB.open("wireloupe"));
    const transaction = db.transaction([...db.objectStoreNames]);
    const read = async (name) => {
      const store = transaction.objectStore(name);
      const [keys, values] = await Promise.all([settled(store.getAllKeys()), settled(store.getAll())]);
      const indexes = [...store.indexNames].map((index) => [index, store.index(index).keyPath]);
      return [name, { keyPath: store.keyPath, indexes, records: keys.map((key, at) => [key, values[at]]) }];
    };
    const stores = Object.fromEntries(await Promise.all([...db.objectStoreNames].map(read)));
    db.close();
    return { version: db.version, stores };
  });
}

export async function readStore(page, name) {
  return (await dumpDatabase(page)).stores[name].records.map(([, value]) => value);
}

/** Replaces the database with a dump, from a page of the site that does not use it. */
export async function loadDatabase(page, dump, site = "./") {
  await page.goto(`${site}icon.svg`);
  await page.evaluate(
    ({ version, stores }) =>
      new Promise((resolve, reject) => {
        indexedDB.deleteDatabase("wireloupe");
        const request = indexedDB.open("wireloupe", version);
        request.onupgradeneeded = () => {
          for (const [name, { keyPath, indexes, records }] of Object.entries(stores)) {
            const store = request.result.createObjectStore(name, { keyPath });
            for (const [index, path] of indexes) store.createIndex(index, path);
            for (const [key, value] of records) store.put(value, keyPath ? undefined : key);
          }
        };
        request.onsuccess = () => resolve(request.result.close());
        request.onerror = () => reject(request.error);
      }),
    dump,
  );
}
