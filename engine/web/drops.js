// Reads the files and folders that the player drops on the page, or chooses, as pairs of a path and its bytes.

const MOST_BYTES = 1 << 30;
const MOST_FILES = 10_000;

async function read(pairs) {
  if (pairs.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) throw new Error("They are over 1 GiB in all.");
  return Promise.all(pairs.map(async ([path, file]) => [path, new Uint8Array(await file.arrayBuffer())]));
}

async function filesIn(entries, found = []) {
  for (const entry of entries.filter((entry) => !entry.name.startsWith("."))) {
    if (found.length >= MOST_FILES) throw new Error(`There are over ${MOST_FILES} of them.`);
    if (entry.isFile) {
      found.push([entry.fullPath, await new Promise((resolve, reject) => entry.file(resolve, reject))]);
      continue;
    }
    // A folder's entries come a hundred at a time.
    const reader = entry.createReader();
    const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let some = await next(); some.length > 0; some = await next()) await filesIn(some, found);
  }
  return found;
}

export function listenForDrops(listen, handOver) {
  listen("dragover", (event) => event.preventDefault());
  listen("drop", (event) => {
    event.preventDefault();
    const entries = Array.from(event.dataTransfer.items, (item) => item.webkitGetAsEntry()).filter(Boolean);
    handOver(filesIn(entries).then(read));
  });
}

export function chooseFiles(handOver) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => handOver(read(Array.from(input.files, (file) => [`/${file.name}`, file])));
  input.click();
}
