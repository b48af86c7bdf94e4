// The game's files, for the engine's `files/browser.rs`, which gives whole paths.
//
// What is written is in memory at once, and goes to IndexedDB with the rest of that frame's writes, as one transaction. A path
// under /page that has not been written is fetched. What the player drops is at the root, until the page closes.

const PAGE = "/page/";
const STORAGE = "/storage/";

const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1).toLowerCase();
const outcomeOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

// The database, and each file that it has.
async function openDatabase(name) {
  const opening = indexedDB.open(`fogline/${name}`);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  const database = await outcomeOf(opening);
  const store = database.transaction("files").objectStore("files");
  const [paths, files] = await Promise.all([store.getAllKeys(), store.getAll()].map(outcomeOf));
  return [database, new Map(paths.map((path, index) => [path, files[index]]))];
}

// `changes` has each path's new file, or nothing for one that is removed.
function store(database, changes) {
  return new Promise((resolve, reject) => {
    if (!database) throw new Error("this browser allows the page no storage");
    const transaction = database.transaction("files", "readwrite", { durability: "strict" });
    const files = transaction.objectStore("files");
    changes.forEach((file, path) => (file ? files.put(file, path) : files.delete(path)));
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
    // It then goes through even if the page closes.
    transaction.commit();
  });
}

function apply(changes, files) {
  changes.forEach((file, path) => (file ? files.set(path, file) : files.delete(path)));
}

function request(method, path) {
  const address = path.slice(PAGE.length).split("/").map(encodeURIComponent).join("/");
  const asked = new XMLHttpRequest();
  asked.open(method, new URL(address, import.meta.url), false);
  asked.responseType = "arraybuffer";
  try {
    asked.send();
  } catch {
    throw new Error("the server does not answer");
  }
  return asked;
}

export async function openFiles(name, onFetch, notify) {
  const [database, stored] = await openDatabase(name).catch(() => [undefined, new Map()]);
  const otherTabs = new BroadcastChannel(`fogline/${name}`);
  const isOnServer = new Map();
  // The batches that the browser has not answered, the oldest first. The last may still be open.
  const pending = [];
  let openBatch;
  let dropped = new Map();

  // A game must see what another tab has saved, or it would save over that.
  otherTabs.onmessage = ({ data }) => apply(data, stored);

  async function commit(batch) {
    openBatch = undefined;
    try {
      // These writes may rely on those before them, as a map does on its pictures.
      const earlier = pending[pending.indexOf(batch) - 1];
      await earlier?.answered;
      if (earlier?.fault) throw new Error(earlier.fault);
      if (batch.changes.size > 0) await store(database, batch.changes);
      apply(batch.changes, stored);
      otherTabs.postMessage(batch.changes);
    } catch (error) {
      batch.fault = error?.name === "QuotaExceededError" ? "the browser's storage is full" : String(error?.message);
      notify(`Not saved: ${batch.fault}. What was saved before is kept.`);
    }
    pending.splice(pending.indexOf(batch), 1);
    batch.isDone = true;
  }

  function batch() {
    if (!openBatch) {
      pending.push((openBatch = { changes: new Map(), isDone: false, fault: undefined }));
      openBatch.answered = Promise.resolve(openBatch).then(commit);
    }
    return openBatch;
  }

  function written(path) {
    return (pending.findLast(({ changes }) => changes.has(path))?.changes ?? stored).get(path);
  }

  // Files that are dropped one by one have lost their folders, so one is also found by its name alone.
  function amongDropped(path) {
    if (path.startsWith(PAGE) || path.startsWith(STORAGE)) return undefined;
    const namesakes = [...dropped.keys()].filter((other) => nameOf(other) === nameOf(path));
    return namesakes.length === 1 ? dropped.get(namesakes[0]) : undefined;
  }

  const find = (path) => written(path) ?? dropped.get(path) ?? amongDropped(path);

  return {
    batch,
    read(path) {
      const file = find(path);
      if (file) return file.bytes;
      if (!path.startsWith(PAGE)) {
        const isOwn = path.startsWith(STORAGE) || dropped.size === 0;
        throw new Error(isOwn ? "it is not in the browser's storage" : "it is not among the files that were dropped");
      }
      onFetch(path.slice(PAGE.length));
      const { status, response } = request("GET", path);
      isOnServer.set(path, status === 200);
      if (status !== 200) throw new Error(status === 404 ? "the server has no such file" : `the server answers ${status}`);
      return new Uint8Array(response);
    },
    exists(path) {
      if (find(path)) return true;
      if (path.startsWith(PAGE) && !isOnServer.has(path)) isOnServer.set(path, request("HEAD", path).status === 200);
      return isOnServer.get(path) ?? false;
    },
    stamp(path) {
      const file = find(path);
      return file && Float64Array.of(file.time, file.bytes.length);
    },
    list(folder) {
      const start = folder.replace(/\/?$/, "/");
      const paths = new Set([stored, dropped, ...pending.map(({ changes }) => changes)].flatMap((map) => [...map.keys()]));
      const names = [...paths].filter((path) => path.startsWith(start) && find(path)).map((path) => path.slice(start.length));
      return names.filter((name) => !name.includes("/"));
    },
    write(path, bytes) {
      batch().changes.set(path, { bytes: bytes.slice(), time: Date.now() });
    },
    remove(path) {
      return Boolean(written(path) && batch().changes.set(path, undefined));
    },
    // Takes the place of the last drop, and returns the paths.
    drop(pairs) {
      dropped = new Map(pairs.map(([path, bytes]) => [path, { bytes, time: Date.now() }]));
      return [...dropped.keys()];
    },
  };
}
