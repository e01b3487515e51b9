// A race's street. A runner's lane stays the same element, so that a good guess is seen as a sprint.

function drawStreet({ street, digits }, own, isPhone) {
  $("street").hidden = !street;
  if (!street) return;
  const { lanes, pack, pack_name } = street;
  const old = new Map([...$("lanes").children].map((lane) => [Number(lane.dataset.member), lane]));
  $("street").style.setProperty("--lanes", lanes.length);
  // Where there is room, or little width, a track has a line to itself.
  $("street").className = isPhone || lanes.length <= 5 ? "tall" : "";
  $("street").style.setProperty("--digits", digits);
  lanes.forEach(({ member, who, distance, remark, state, latest }, place) => {
    const lane = old.get(member) || $("lanes").appendChild(newLane(member));
    old.delete(member);
    lane.className = own && own.member === member ? `lane ${state} ours` : `lane ${state}`;
    lane.style.setProperty("--place", place);
    lane.style.setProperty("--distance", distance / 1000);
    const [number, name, track, end] = lane.children;
    write(number, String(place + 1));
    write(name, who.short);
    fill(track.lastElementChild, who.looks.map(face));
    fill(end, [latest ? answered(latest) : make("span", "", remark)]);
  });
  old.forEach((lane) => lane.remove());
  $("pack").hidden = !pack.length;
  write($("pack").querySelector("bdi"), pack_name);
  const dots = $("pack").querySelector(".track");
  while (dots.children.length < pack.length) dots.append(make("i"));
  [...dots.children].forEach((dot, i) => {
    dot.hidden = i >= pack.length;
    dot.style.left = `${(pack[i] || 0) / 10}%`;
    dot.style.top = `${(i * 37) % 80}%`;
  });
}

function newLane(member) {
  const track = make("div", "track", make("span", "trail"), make("span", "faces"));
  const lane = make("li", "", make("b"), make("bdi"), track, make("div", "latest"));
  lane.dataset.member = member;
  return lane;
}
