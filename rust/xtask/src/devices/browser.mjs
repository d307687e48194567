// Runs Godot in Chromium as if it were a program: with this one's arguments, output and exit code.
//
// PAGE names an exported game. Or ENGINE names an unpacked template, to run the folder PROJECT with LIBRARY.
// `userfs` in the working folder goes into the browser's storage before the run. After the game's tab has closed
// it is replaced by what that storage then holds, so it never has what the game left only in memory.

import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { execSync } from "node:child_process";
import { createRequire } from "node:module";

const { chromium } = createRequire(import.meta.url)("playwright-core");
const { PAGE, ENGINE, PROJECT, LIBRARY } = process.env;
const FLAGS = ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--disable-background-networking"];
// Optimising the engine's code would take longer than most runs.
FLAGS.push("--js-flags=--wasm-lazy-validation --wasm-tiering-budget=500000000");
const TYPES = { ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".wasm": "application/wasm" };
// What the engine and the browser say in every run, with or without Luny.
const NOISE = /^(Godot Engine v|Initialize godot-rust|OpenGL API|Build configuration|\[\.WebGL|The AudioContext|The ScriptProcessorNode|Blocking on the main thread|still waiting on run|dependency: |\(end of list\))|PagedAllocator/;
// A player leaves the tab open for a moment after the game has quit.
const ON_EXIT = "onExit: (code) => setTimeout(endRun, 1000, code)";

// The web has no headless display.
const args = process.argv.slice(2).map((word) => (word === "--headless" ? "--disable-render-loop" : word));
// With the default driver, Godot throws and never exits if a game quits before its sound has started.
args.unshift("--audio-driver", "ScriptProcessor");
// With threads, this driver ends by waiting for one that it does not have.
const DRIVER_NOISE = /a thread that was never started|at: wait_to_finish/;

function below(folder) {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }) : [];
  return names.map((name) => ({ name, isFile: fs.statSync(path.join(folder, name)).isFile() }));
}

function gamePage() {
  if (PAGE) {
    const page = fs.readFileSync(PAGE, "utf8").replace('"args":[]', () => `"args":${JSON.stringify(args)}`);
    return page.replace("engine.startGame({", `engine.startGame({ ${ON_EXIT},`);
  }
  const files = below(PROJECT).filter(({ name, isFile }) => isFile && !name.includes("/bin/"));
  const config = {
    executable: "godot",
    gdextensionLibs: [path.basename(LIBRARY)],
    canvasResizePolicy: 1,
    args: ["--path", "/project", ...args],
  };
  return `<canvas id="canvas"></canvas><script src="godot.js"></script><script type="module">
    const engine = new Engine({ ...${JSON.stringify(config)}, ${ON_EXIT} });
    const files = ${JSON.stringify(files.map(({ name }) => `/project/${name}`))};
    await Promise.all([engine.init("godot"), ...files.map((file) => engine.preloadFile(file, file))]);
    await engine.start();
  </script>`;
}

function contents(name) {
  if (name === "/blank.html" || name === "/favicon.ico") return "";
  if (name === "/game.html") return gamePage();
  if (name.startsWith("/project/")) return fs.readFileSync(PROJECT + name.slice("/project".length));
  if (LIBRARY && name === `/${path.basename(LIBRARY)}`) return fs.readFileSync(LIBRARY);
  return fs.readFileSync((ENGINE ?? path.dirname(PAGE)) + name);
}

// In the page: puts `entries` into Emscripten's database, and returns all that it holds.
async function exchange(entries) {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const opening = indexedDB.open("/userfs", 21);
  opening.onupgradeneeded = () => opening.result.createObjectStore("FILE_DATA").createIndex("timestamp", "timestamp");
  const database = await done(opening);
  const store = database.transaction("FILE_DATA", "readwrite").objectStore("FILE_DATA");
  for (const [name, text] of entries) {
    const kind = text === null ? { mode: 0o40777 } : { mode: 0o100666, contents: Uint8Array.fromBase64(text) };
    store.put({ timestamp: new Date(), ...kind }, name);
  }
  const [names, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
  database.close();
  return names.map((name, at) => [name, values[at].contents ? new Uint8Array(values[at].contents).toBase64() : null]);
}

// In the page: frames come as fast as they can be computed.
function liftFrameLimit() {
  const [channel, waiting] = [new MessageChannel(), []];
  channel.port1.onmessage = () => waiting.shift()(performance.now());
  window.requestAnimationFrame = (frame) => (channel.port2.postMessage(0), waiting.push(frame));
}

const server = http.createServer((request, response) => {
  const name = path.normalize(decodeURIComponent(request.url));
  response.writeHead(200, {
    "Content-Type": TYPES[path.extname(name)] ?? "application/octet-stream",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
  });
  response.end(contents(name));
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const origin = `http://127.0.0.1:${server.address().port}`;

const executablePath = execSync("command -v chromium").toString().trim();
const browser = await chromium.launch({ executablePath, args: FLAGS });
const context = await browser.newContext({ viewport: { width: 1152, height: 648 } });
const tab = await context.newPage();
await tab.goto(`${origin}/blank.html`);
const read = ({ name, isFile }) => [`/userfs/${name}`, isFile ? fs.readFileSync(`userfs/${name}`, "base64") : null];
await tab.evaluate(exchange, below("userfs").map(read));

let endRun;
const ended = new Promise((resolve) => (endRun = resolve));
await tab.exposeFunction("endRun", endRun);
await tab.addInitScript(liftFrameLimit);
tab.on("console", (message) => {
  if (NOISE.test(message.text()) || DRIVER_NOISE.test(message.text())) return;
  fs.writeSync(message.type() === "log" ? 1 : 2, `${message.text()}\n`);
});
tab.on("pageerror", (error) => {
  // A game that quits at once cuts off the loading of Godot's sound.
  if (error.message.includes("Unable to load a worklet's module")) return;
  fs.writeSync(2, `ERROR: ${error.stack || error}\n`);
  endRun(134);
});
tab.on("crash", () => endRun(139));
await tab.goto(`${origin}/game.html`);
process.exitCode = await ended;
await tab.close();

const reader = await context.newPage();
await reader.goto(`${origin}/blank.html`);
const stored = await reader.evaluate(exchange, []);
fs.rmSync("userfs", { recursive: true, force: true });
for (const [name, text] of stored) {
  fs.mkdirSync(text === null ? `.${name}` : path.dirname(`.${name}`), { recursive: true });
  if (text !== null) fs.writeFileSync(`.${name}`, text, "base64");
}
await browser.close();
server.close();
