// The page's own words, in the phone's language. All other text comes from the computer.

const language =
  (navigator.languages || [navigator.language])
    .map((tag) => tag.split("-")[0])
    .find((code) => code in CATALOGUES) || Object.keys(CATALOGUES)[0];

function _(sentence, slots = {}) {
  const translated = CATALOGUES[language][sentence] || sentence;
  return translated.replace(/\{(\w+)\}/g, (slot, name) => slots[name]);
}

function writeFixedWords() {
  const texts = {
    "#gate-message": _("Connecting…"),
    "#join": _("Join"),
    "#board-tab span": _("Board"),
    "#notes-tab span": _("Notes"),
    "#chat-tab span": _("Chat"),
    "#more-tab span": _("More"),
    "#remote-tab span": _("Remote"),
    "#only-run": _("Run the party without playing"),
    "#remote-rename": _("Rename"),
    "#remote-first": _("Go back"),
    "#remote-close": _("Close"),
    "#send-all": _("To everyone"),
    "#sound-label": _("Sound and vibration"),
    "#what-if-label": _("Check the number I type against my attempts"),
    "#proof-scan": _("Anyone on this Wi-Fi can scan this, and check it on their own phone."),
    "#proof-read": _("Read it and check it here"),
    "#proof-html": _("Save as a page"),
    "#proof-txt": _("Save as text"),
    "#proof-advice": _(
      "Chrome asks before it keeps the page, but not the text. An iPhone shows a saved page, but cannot check it. To check either file later, choose it at the foot of any open proof.",
    ),
    "#receipt-close": _("Go back"),
    "#pin-enter": _("Join"),
    "#proof-close": _("Go back"),
    "#review-close": _("Go back"),
    "#cancel": _("Go back"),
  };
  const labels = {
    code: _("QR code"),
    "proof-code": _("QR code"),
    standings: _("Standings"),
    erase: _("Erase"),
    draft: _("Your draft"),
    message: _("Message"),
    news: _("How the match stands"),
  };
  for (const [where, text] of Object.entries(texts)) write(document.querySelector(where), text);
  for (const [id, text] of Object.entries(labels)) $(id).setAttribute("aria-label", text);
  document.documentElement.lang = language;
}
