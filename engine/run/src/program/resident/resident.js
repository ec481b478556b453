// Runs a script again and again in one Node, each time with globals of its own, by the protocol in
// server.rs. Whatever is not provided for here ends the process, and the run is repeated plainly.
"use strict";
const fs = require("fs"), path = require("path"), stream = require("stream"), vm = require("vm");

const CONTROL = 198, REQUEST = 24, PLACEHOLDER = "_".repeat(REQUEST - 1);
const MODULES = ["fs", "readline", "os", "path", "util", "perf_hooks"];
const GLOBALS = {
  Buffer, TextDecoder, TextEncoder, performance, queueMicrotask,
  setTimeout, clearTimeout, setImmediate, clearImmediate,
};
const EXIT = Symbol("exit");

const [script, ...words] = process.argv.slice(2);
const text = fs.readFileSync(script, "utf8").replace(/^\uFEFF?(#!.*)?/, "");
const compiled = new vm.Script(`(function (exports, require, module, __filename, __dirname) {${text}\n})`, { filename: script });
const giveUp = () => process.reallyExit(1);
let run = { code: 0, started: process.hrtime.bigint() };

function start(argument) {
  const own = (run = { code: 0, started: process.hrtime.bigint() });
  const sink = (file) => new stream.Writable({
    write(bytes, _, done) {
      fs.writeSync(file, bytes);
      done();
    },
  });
  const facade = {
    stdout: sink(1), stderr: sink(2), env: { ...process.env }, platform: process.platform,
    argv: [process.argv[0], script, ...words.map((word) => (word === PLACEHOLDER ? argument : word))],
    nextTick: process.nextTick, hrtime: process.hrtime,
    get stdin() {
      return (own.stdin ??= Object.assign(fs.createReadStream(null, { fd: 0, autoClose: false }), { fd: 0 }));
    },
    exit(code = 0) {
      if (!own.lengthsAtExit) Object.assign(own, { code, lengthsAtExit: [1, 2].map((file) => [file, fs.fstatSync(file).size]) });
      throw EXIT;
    },
  };
  const guarded = new Proxy(facade, { get: (known, name) => (name in known ? known[name] : giveUp()), set: giveUp });
  const terminal = new console.Console(facade.stdout, facade.stderr);
  const load = (name) => (MODULES.includes(name.replace("node:", "")) ? Object.create(require(name)) : giveUp());
  const module = (load.main = { exports: {} });
  const context = vm.createContext({ ...GLOBALS, process: guarded, console: terminal });
  vm.runInContext("globalThis.global = globalThis", context);
  compiled.runInContext(context).call(module.exports, module.exports, load, module, script, path.dirname(script));
}

process.on("uncaughtException", (error) => error === EXIT || giveUp());
process.on("unhandledRejection", (error) => error === EXIT || giveUp());
process.on("beforeExit", () => {
  // A real exit runs no `finally` and no callback, so what those printed is cut off again.
  run.lengthsAtExit?.forEach(([file, length]) => fs.ftruncateSync(file, length));
  const request = Buffer.alloc(REQUEST), microseconds = (process.hrtime.bigint() - run.started) / 1000n;
  fs.writeSync(CONTROL, new BigInt64Array([BigInt((run.code & 255) << 8), microseconds, 0n, 0n]));
  if (fs.readSync(CONTROL, request) !== REQUEST) giveUp();
  setImmediate(start, request.toString().replace(/\0+$/, ""));
});
