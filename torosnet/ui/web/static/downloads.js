// Receipts come over the link, part by part. One that is interrupted goes on where it was.

// Those that have been asked for, by id. All receipts share one ending, which comes only once.
const downloads = new Map();
const ENDING = "ending";

const isWhole = (download) => Boolean(download) && download.held === download.size;

function download(id) {
  for (const each of [ENDING, id]) {
    if (downloads.has(each)) continue;
    downloads.set(each, { texts: [], held: 0, size: null });
    link.send({ download: { id: each } });
  }
}

// A request ends with its connection.
function resumeDownloads() {
  for (const [id, each] of downloads) {
    if (!isWhole(each) && !each.failure) link.send({ download: { id, held: each.held } });
  }
}

function onDownload({ download: id, text, start, ...progress }) {
  // The parts for an earlier request may still be coming.
  if (!downloads.has(id) || !(progress.failure || start === downloads.get(id).held)) return;
  Object.assign(downloads.get(id), progress).texts.push(text);
  onProofChange();
}

// The addresses of the whole receipt, as a page and as text; or null while some of it is missing.
function filesOf(id) {
  const [start, ending] = [id, ENDING].map((each) => downloads.get(each));
  if (!isWhole(start) || !isWhole(ending) || start.failure) return null;
  if (!start.files) {
    const page = new Blob([...start.texts.splice(0), ...ending.texts], { type: "text/html;charset=utf-8" });
    const text = page.slice(0, page.size, "text/plain");
    start.files = { html: URL.createObjectURL(page), txt: URL.createObjectURL(text) };
  }
  return start.files;
}

function forgetDownloadsBut(...ids) {
  for (const [id, { files }] of downloads) {
    if (id === ENDING || ids.includes(id)) continue;
    Object.values(files || {}).forEach(URL.revokeObjectURL);
    downloads.delete(id);
  }
}
