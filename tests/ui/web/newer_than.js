// node newer_than.js VERSION ACORN CSS_TREE COMPAT_DATA < {"script": ..., "style": ...}
// Prints what the script and the style sheet use that this version of Chromium lacks.

const [version, ...folders] = process.argv.slice(2);
const [acorn, cssTree, data] = folders.map((folder) => {
  const { name } = require(`${folder}/package.json`);
  return require(require.resolve(name, { paths: [folder] }));
});
const { script, style } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const found = new Set();

function isOld(feature) {
  const statements = [feature.__compat.support.chrome].flat();
  const isPlain = (each) => !each.prefix && !each.flags && !each.alternative_name;
  const since = (each) => parseFloat(String(each.version_added).replace("≤", ""));
  return statements.some((each) => isPlain(each) && since(each) <= version);
}

function check(name, feature) {
  if (feature?.__compat && !isOld(feature)) found.add(name);
}

// A name is new if every object that has a member of that name got it later.
const members = new Map();
for (const owner of [...Object.values(data.api), ...Object.values(data.javascript.builtins)]) {
  for (const [key, feature] of Object.entries(owner)) {
    const name = key.replace(/_static$/, "");
    if (feature.__compat) members.set(name, members.get(name) || isOld(feature));
  }
}

function walk(node, visit) {
  if (!node || typeof node !== "object") return;
  if (node.type) visit(node);
  Object.values(node).forEach((child) => walk(child, visit));
}

try {
  // Chromium has had all of ECMAScript 2019 since version 73.
  walk(acorn.parse(script, { ecmaVersion: 2019 }), (node) => {
    if (node.type === "MemberExpression" && !node.computed) {
      if (members.get(node.property.name) === false) found.add(`.${node.property.name}`);
    } else if (node.callee?.type === "Identifier") {
      check(node.callee.name, data.api[node.callee.name] ?? data.javascript.builtins[node.callee.name]);
    }
  });
} catch (error) {
  found.add(`syntax: ${error.message}`);
}

const { properties, selectors, types, "at-rules": atRules } = data.css;
const onParseError = (error) => found.add(`syntax: ${error.message}`);
cssTree.walk(cssTree.parse(style, { parseCustomProperty: true, onParseError }), function (node) {
  const { type, name, property } = node;
  if (type === "Declaration") {
    // The data cannot tell a flex box from a grid, where it is older. `grid-gap` is for those.
    if (/^(row-|column-)?gap$/.test(property)) found.add(property);
    check(property, properties[property]);
  } else if (type === "Identifier" && this.declaration) {
    const { property: of } = this.declaration;
    check(`${of}: ${name}`, properties[of]?.[name]);
  } else if (type === "Function") check(`${name}()`, types[name] ?? types.color[name]);
  else if (type.startsWith("Pseudo")) check(`:${name}`, selectors[name]);
  else if (type === "Atrule") check(`@${name}`, atRules[name]);
  else if (type === "Feature") check(`(${name})`, atRules.media[name]);
  else if (type === "FeatureRange" || type === "NestingSelector") found.add(type);
  else if (type === "Dimension" && !/^(px|r?em|vh|vw|vmin|vmax|fr|m?s|deg)$/.test(node.unit)) {
    found.add(node.unit);
  }
});
console.log(JSON.stringify([...found]));
