// Lists what is wrong with the layout on show. `whole` are selectors that must be in full view.
(whole) => {
  const faults = [];
  const isShown = (element) => element.getClientRects().length > 0;
  const name = (element) => `${element.id || element.className}: ${element.textContent.slice(0, 30)}`;
  const root = document.querySelector("#dialog:not([hidden]), #remote:not([hidden])") || document.body;

  // The part of a box that its ancestors let through, and whether any of them hides the rest for good.
  function visible(box, from) {
    let { left, top, right, bottom } = box;
    let [isCut, scrollsX, scrollsY] = [false, false, false];
    for (let parent = from; parent; parent = parent.parentElement) {
      const style = getComputedStyle(parent);
      const isRoot = parent === document.documentElement;
      if (style.overflowX === "visible" && !isRoot) continue;
      const edge = isRoot ? new DOMRect(0, 0, innerWidth, innerHeight) : parent.getBoundingClientRect();
      // Only the strip of attempts is meant to scroll sideways.
      scrollsX ||= style.textOverflow === "ellipsis" || parent.matches(".strip .rows");
      scrollsY ||= style.overflowY === "auto";
      isCut ||= !scrollsX && (left < edge.left - 1 || right > edge.right + 1);
      isCut ||= !scrollsY && (top < edge.top - 2 || bottom > edge.bottom + 2);
      [left, right] = [Math.max(left, edge.left), Math.min(right, edge.right)];
      [top, bottom] = [Math.max(top, edge.top), Math.min(bottom, edge.bottom)];
    }
    return { left, top, right, bottom, isCut };
  }

  const pieces = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [node, element] = [walker.currentNode, walker.currentNode.parentElement];
    if (!node.data.trim() || !isShown(element) || element.closest("#spoken, #unread")) continue;
    if (getComputedStyle(element).clip !== "auto") continue;
    const size = parseFloat(getComputedStyle(element).fontSize);
    if (size < 12) faults.push(`small text, ${name(element)}`);
    const range = document.createRange();
    range.selectNodeContents(node);
    const button = element.closest("button");
    const isBroken = range.getClientRects().length > node.data.trim().split(" ").length;
    if (button && isBroken) faults.push(`a word is broken, ${name(element)}`);
    for (const line of range.getClientRects()) {
      // A line's box is taller than its letters.
      const spare = (line.height - size * 0.8) / 2;
      const box = new DOMRect(line.x, line.y + spare, line.width, line.height - 2 * spare);
      const piece = { element, ...visible(box, element) };
      pieces.push(piece);
      const edge = button?.getBoundingClientRect();
      if (edge && piece.right > piece.left && piece.bottom > piece.top) {
        const spills = piece.right > edge.right + 1 || piece.bottom > edge.bottom + 1 || piece.top < edge.top - 1;
        if (spills) faults.push(`spills from its button, ${name(element)}`);
      }
    }
  }
  for (const element of [...root.querySelectorAll("button, input, .animal")].filter(isShown)) {
    const box = element.getBoundingClientRect();
    pieces.push({ element, ...visible(box, element.parentElement) });
    const least = element.matches("#notes *, #peek, #undo, #proposals *, [type=checkbox]") ? 24 : 38;
    const isSmall = element.matches("button, input") && Math.min(box.width, box.height) < least;
    if (isSmall) faults.push(`small target, ${name(element)}`);
  }
  faults.push(...pieces.filter(({ isCut }) => isCut).map(({ element }) => `clipped, ${name(element)}`));
  const seen = pieces.filter((piece) => piece.right > piece.left && piece.bottom > piece.top);
  seen.forEach((one, i) => {
    for (const other of seen.slice(0, i)) {
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      if (across <= 1 || down <= 1) continue;
      if (one.element.contains(other.element) || other.element.contains(one.element)) continue;
      faults.push(`overlap, ${name(one.element)} and ${name(other.element)}`);
    }
  });
  for (const element of [...root.querySelectorAll(whole)].filter(isShown)) {
    const box = element.getBoundingClientRect();
    const part = visible(box, element.parentElement);
    const isWhole = part.bottom - part.top > box.height - 2 && part.right - part.left > box.width - 2;
    if (!isWhole) faults.push(`out of view, ${name(element)}`);
  }
  const marked = document.querySelector("#first .lied");
  const rows = marked && isShown(marked) && marked.closest(".rows");
  if (rows && rows.clientHeight < Math.min(rows.matches("[data-role=spectator] *") ? 60 : 100, rows.scrollHeight)) faults.push("no room for the rows with a lie");
  return [...new Set(faults)].slice(0, 5);
};
