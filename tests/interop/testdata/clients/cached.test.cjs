const assert = require("node:assert/strict");
const { randomUUID } = require("node:crypto");
const { after, before, beforeEach, test } = require("node:test");
const { setImmediate: turn } = require("node:timers/promises");
const { createClient } = require(process.env.NODE_REDIS);
const { cached } = require("./cached.cjs");

const client = createClient({ url: process.env.CORRAL_URL, RESP: Number(process.env.RESP) });
const send = (command) => client.sendCommand(command.split(" "));
let key;
const get = (load) => cached(client, key, 60000, load);
const mustNotLoad = () => assert.fail("the origin was asked");

before(() => client.connect());
beforeEach(() => (key = randomUUID()));
after(() => client.destroy());

test("many callers of a cold key cause one load", async (t) => {
  const load = t.mock.fn(async () => "v");
  const values = await Promise.all(Array.from({ length: 200 }, () => get(load)));
  assert.deepEqual(values, Array(200).fill("v"));
  assert.equal(load.mock.callCount(), 1);
});

test("an empty value is a value", async () => {
  assert.equal(await get(() => ""), "");
  assert.equal(await get(mustNotLoad), "");
});

test("a missing row is remembered", async () => {
  assert.equal(await get(() => null), null);
  assert.equal(await get(mustNotLoad), null);
});

test("a failure starts a back-off", async () => {
  await assert.rejects(get(() => Promise.reject(new Error("origin down"))), /origin down/);
  await assert.rejects(get(mustNotLoad), /has just failed/);
});

test("a load that an invalidation overtook is not stored", async () => {
  assert.equal(await get(() => client.del(key).then(() => "old")), "old");
  assert.equal(await get(() => "new"), "new");
});

test("a stale value is served while it is reloaded", async () => {
  await get(() => "old");
  await send(`LEASE.STALE ${key} EX 60`);
  let finish;
  assert.equal(await get(() => new Promise((resolve) => (finish = resolve))), "old");
  assert.equal(await get(mustNotLoad), "old");
  finish("new");
  await turn();
  assert.equal(await get(mustNotLoad), "new");
});

test("pass loads and does not fill", async () => {
  const [, , token] = await send(`LEASE.GET ${key}`);
  await send(`LEASE.RELEASE ${key} ${token} PASS 60000`);
  assert.equal(await get(() => "v"), "v");
  assert.equal(await client.exists(key), 0);
});
