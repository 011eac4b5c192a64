// The honeycomb of honeycomb.py. Columns count half cells.
const ROW_HEIGHT = Math.sqrt(3) / 2;

function drawMap(highlighted) {
  const canvas = byId("map");
  const extent = axis => data.cells.reduce((most, cell) => Math.max(most, cell[axis]), 0);
  const [width, height] = [extent(0) / 2 + 1, extent(1) * ROW_HEIGHT + 1];
  const pitch = Math.min(canvas.parentElement.clientWidth / width, Math.max(0.42 * innerHeight, 280) / height, 44);
  const centre = ([column, row]) => [column / 2 + 0.5, row * ROW_HEIGHT + 0.5];
  const pageAt = new Map(data.cells.map((cell, page) => [`${cell}`, page]));

  canvas.style.width = `${width * pitch}px`;
  [canvas.width, canvas.height] = [width, height].map(length => Math.ceil(length * pitch * devicePixelRatio));
  const pen = canvas.getContext("2d");
  pen.scale(pitch * devicePixelRatio, pitch * devicePixelRatio);
  pen.lineCap = "round";
  for (const [group, hands] of members) {
    const pages = hands.flatMap(([page, hand]) => (hand ? [] : page));
    const shade = highlighted.has(group) ? 100 : 18;
    pen.strokeStyle = `color-mix(in srgb, ${groupColour(group)} ${shade}%, white)`;
    for (const [steps, thickness] of [[[[2, 0], [1, 1], [-1, 1]], 0.34], [[[0, 0]], isLone(group) ? 0.5 : 0.78]]) {
      pen.beginPath();
      for (const [column, row] of pages.map(page => data.cells[page])) {
        for (const next of steps.map(([right, down]) => [column + right, row + down])) {
          if (data.groups[pageAt.get(`${next}`)]?.[0] !== group) continue;
          const [x, y] = centre(next);
          pen.moveTo(...centre([column, row]));
          pen.lineTo(x + 0.001, y); // a line of no length would not be drawn
        }
      }
      pen.lineWidth = thickness;
      pen.stroke();
    }
  }

  function pointedAt({ offsetX, offsetY }) {
    const pitch = canvas.clientWidth / width; // the window may have narrowed since
    const row = Math.round((offsetY / pitch - 0.5) / ROW_HEIGHT);
    const column = 2 * offsetX / pitch - 1;
    return pageAt.get(`${[Math.floor(column), row]}`) ?? pageAt.get(`${[Math.ceil(column), row]}`);
  }

  const tip = byId("pointed");
  let shown;
  canvas.onpointerleave = () => (tip.hidden = true);
  canvas.onpointermove = event => {
    const page = pointedAt(event);
    tip.hidden = page === undefined;
    if (tip.hidden) return;
    if (page !== shown) fill(tip, snippet(data.pages[page]), typed(data.pages[page].name), " ", groupBadge([(shown = page)]));
    tip.style.left = `${Math.min(event.clientX + 16, innerWidth - tip.offsetWidth - 24)}px`;
    tip.style.top = `${event.clientY + 16}px`;
  };
  canvas.onclick = event => {
    const page = pointedAt(event);
    location.hash = address("groups", page);
  };
}
