// The switch inside instrumented code: globalThis.__clonegate(id) notes that a place was
// reached, and says whether its mutant is the one that is on. Both go through files beside
// this one, so that every process of the app agrees.
'use strict';
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const vm = require('node:vm');
const { syncBuiltinESMExports } = require('node:module');

let setting = '';
let active = 0;
const reached = new Set();

function readSwitch() {
  const current = fs.readFileSync(path.join(__dirname, 'switch.txt'), 'utf8');
  if (current !== setting) {
    setting = current;
    active = Number(current.split(' ')[1]);
    reached.clear();
  }
}

/** @param {number} id */
function probe(id) {
  if (!reached.has(id)) {
    reached.add(id);
    fs.appendFileSync(path.join(__dirname, 'reached.txt'), `${id}\n`);
  }
  return id === active;
}

readSwitch();
Object.assign(globalThis, { __clonegate: probe });

const { emit } = http.Server.prototype;
/** @param {any[]} args */
http.Server.prototype.emit = function (...args) {
  if (args[0] === 'request') readSwitch();
  return Reflect.apply(emit, this, args);
};

// Next.js runs middleware in a context of its own.
const { createContext } = vm;
vm.createContext = (context = {}, options) => {
  if (typeof context === 'object' && Object.isExtensible(context)) Object.assign(context, { __clonegate: probe });
  return createContext(context, options);
};
syncBuiltinESMExports();
