// The page's own words, in the phone's language.

import catalogues from "./catalogues.js";

const wanted = navigator.languages.map((tag) => tag.split("-")[0]);
export const language = wanted.find((code) => code in catalogues) ?? Object.keys(catalogues)[0];

export function _(sentence, slots = {}) {
  const translated = catalogues[language][sentence] ?? sentence;
  return translated.replace(/\{(\w+)\}/g, (slot, name) => slots[name]);
}
