// The receipt of what has just ended: this device's own check of it, and the dialog that shows it.

const CHECK_EVERY_MS = 150;

// `latest` is the one on offer, `shown` is the one in the dialog, and `framed` is the id of the one
// in the frame, whose own script checks it. `found` is what that check has found.
const proofs = { latest: null, shown: null, framed: null, found: null, isChecked: false };

// A small receipt is fetched unasked if it `isChecked` here, or if the computer `isLeaving`.
function followProof(proof, { isChecked = false, isLeaving = false } = {}) {
  const idOf = (each) => each && each.id;
  // A large one may have been long in coming, so only its reader closes it.
  if (proofs.shown && proofs.shown.is_small && idOf(proof) !== proofs.shown.id) closeProof();
  Object.assign(proofs, { latest: proof, isChecked });
  forgetDownloadsBut(idOf(proof), idOf(proofs.shown));
  if (proof && proof.is_small && (isChecked || isLeaving)) download(proof.id);
  drawProof();
}

function hasLatestProof() {
  const { latest } = proofs;
  return !latest || Boolean(filesOf(latest.id) || (downloads.get(latest.id) || {}).failure);
}

function onProofChange() {
  drawProof();
  refresh();
}

function putInFrame(id) {
  if (proofs.framed === id) return;
  Object.assign(proofs, { framed: id, found: null });
  const frame = Object.assign(make("iframe"), { title: _("The proof"), src: filesOf(id).html });
  $("receipt-frame").textContent = "";
  $("receipt-frame").append(frame);
  (function look() {
    // A document that has just begun to load has no root yet. One that failed cannot be read.
    const root = frame.contentDocument && frame.contentDocument.documentElement;
    if (root && root.dataset.verdict) {
      proofs.found = Object.assign({}, root.dataset);
      refresh();
    } else if (frame.contentDocument) later("check", CHECK_EVERY_MS, look);
  })();
}

function ownCheck({ proof, verdict, step }) {
  const { found, framed } = proofs;
  if (!proof || !found || framed !== proof.id) return [];
  if (found.verdict === verdict && found.matches === step.match) {
    return [_("This device has checked the signatures itself, and agrees.")];
  }
  return [_("This device's own check does not agree with the computer. See the proof.")];
}

function proofButton() {
  return Object.assign(make("button", "", _("Show the proof")), { name: "proof" });
}

function drawCode(svg, { size, outline }) {
  svg.setAttribute("viewBox", `0 0 ${size} ${size}`);
  svg.firstElementChild.setAttribute("d", outline);
}

function showProof() {
  proofs.shown = proofs.latest;
  if ((downloads.get(proofs.shown.id) || {}).failure) downloads.delete(proofs.shown.id);
  download(proofs.shown.id);
  drawProof();
  $("proof-close").focus();
}

function readProof() {
  putInFrame(proofs.shown.id);
  $("receipt").hidden = false;
  $("receipt-close").focus();
}

function closeProof() {
  proofs.shown = null;
  $("proof").hidden = $("receipt").hidden = true;
}

function drawProof() {
  const { latest, shown, isChecked } = proofs;
  if (isChecked && latest && filesOf(latest.id) && $("receipt").hidden) putInFrame(latest.id);
  if (!shown) return;
  const { title, file_name, held, size, failure } = downloads.get(shown.id);
  const files = filesOf(shown.id);
  write($("proof-title"), title || _("The proof"));
  drawCode($("proof-code"), shown);
  $("proof-for-others").hidden = !link.isOpen;
  $("proof-files").hidden = !files;
  const waiting = link.isOpen
    ? _("Fetching it: {percent}%", { percent: Math.floor((100 * held) / (size || 1)) })
    : _("The computer does not answer. If it has been closed, it can still write this proof with: torosnet export");
  write($("proof-progress"), files ? "" : failure || waiting);
  for (const [kind, href] of Object.entries(files || {})) {
    Object.assign($(`proof-${kind}`), { href, download: `${file_name}.${kind}` });
  }
  $("proof").hidden = false;
}

// For whoever has scanned a receipt's code. It opens by itself, once.
function onScannedProof(proof) {
  const isNew = !proofs.latest;
  followProof(proof);
  show("gate");
  write($("gate-message"), "");
  fill($("known-names"), [proofButton()]);
  if (isNew) showProof();
  if (filesOf(proof.id) && proofs.shown && !proofs.framed) readProof();
}
