"use strict";

const PERIOD_MS = 100;
const PATIENCE_MS = 2000;
const NARROWEST_MAP = 12;
const VEHICLE = "#1f6fb5", PAD = "#e8821e", FENCE = "#b3261e", GRID = "#e9edf1", HOME = "#8b96a1";
const byId = (id) => document.getElementById(id);

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function showText(state) {
  document.title = `${state.name}: ${state.mode}`;
  byId("name").textContent = state.name;
  byId("mode").textContent = state.mode;
  const facts = Object.entries(state.facts);
  byId("facts").replaceChildren(
    ...facts.map(([label, value]) => element("div", element("dt", label), element("dd", value ?? "–"))),
  );
  byId("events").replaceChildren(
    ...state.events.reverse().map((event) => element("tr", ...event.map((cell) => element("td", cell)))),
  );
}

async function showCamera(state) {
  const canvas = byId("camera");
  canvas.classList.toggle("stale", state.has_picture && state.picture_stale);
  byId("camera-caption").textContent = state.picture_stale ? "No video." : "Tags (green) and the landing point (orange).";
  if (!state.has_picture) return;
  const picture = await createImageBitmap(await (await get("/camera.jpg")).blob());
  [canvas.width, canvas.height] = [picture.width, picture.height];
  canvas.getContext("2d").drawImage(picture, 0, 0);
  picture.close();
}

function showMap({ vehicle, pad, fence, vehicle_trail, pad_trail }) {
  const pen = byId("map").getContext("2d");
  const { width, height } = pen.canvas;
  const [east, north] = vehicle?.at ?? [0, 0];
  const reach = pad ? Math.hypot(pad.at[0] - east, pad.at[1] - north) : 0;
  const span = Math.max(NARROWEST_MAP, 3 * reach);
  const zoom = height / span;
  const spacing = 10 ** Math.floor(Math.log10(span / 2));
  const draw = (colour, weight, trace) => {
    pen.strokeStyle = pen.fillStyle = colour;
    pen.lineWidth = weight / zoom;
    pen.save();
    pen.beginPath();
    trace();
    pen.restore();
    weight ? pen.stroke() : pen.fill();
  };
  const line = (points) => points.forEach((point) => pen.lineTo(...point));
  const moveTo = ({ at, heading }) => (pen.translate(...at), pen.rotate(heading));

  pen.reset();
  pen.setTransform(zoom, 0, 0, -zoom, width / 2 - east * zoom, height / 2 + north * zoom);
  for (let offset = -Math.ceil(span / spacing); offset <= span / spacing; offset++) {
    const [x, y] = [east, north].map((centre) => (Math.round(centre / spacing) + offset) * spacing);
    draw(GRID, 2, () => line([[x, north - span], [x, north + span]]));
    draw(GRID, 2, () => line([[east - span, y], [east + span, y]]));
  }
  draw(FENCE, 3, () => pen.arc(0, 0, fence, 0, 2 * Math.PI));
  draw(HOME, 0, () => pen.arc(0, 0, 9 / zoom, 0, 2 * Math.PI));
  draw(PAD, 3, () => line(pad_trail));
  draw(VEHICLE, 3, () => line(vehicle_trail));
  if (pad) draw(PAD, 0, () => (moveTo(pad), pen.rect(-pad.size[0] / 2, -pad.size[1] / 2, ...pad.size)));
  if (vehicle) {
    draw(VEHICLE, 0, () => (moveTo(vehicle), pen.scale(1 / zoom, 1 / zoom), line([[22, 0], [-14, 14], [-6, 0], [-14, -14]])));
  }
  pen.resetTransform();
  pen.font = "22px system-ui, sans-serif";
  pen.fillStyle = HOME;
  pen.fillText(`${spacing} m squares`, 16, height - 16);
}

function get(path) {
  return fetch(path, { signal: AbortSignal.timeout(PATIENCE_MS) });
}

async function refresh() {
  try {
    const state = await (await get("/state.json")).json();
    showText(state);
    showMap(state);
    await showCamera(state);
    byId("notice").textContent = "";
  } catch {
    byId("notice").textContent = "Not live: the flight has ended, or alight cannot be reached";
  }
  setTimeout(refresh, PERIOD_MS);
}

refresh();
