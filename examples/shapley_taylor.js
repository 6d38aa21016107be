// The Shapley-Taylor index in JavaScript, as a program that the oracle can audit:
//     symbolic-st audit --command "node examples/shapley_taylor.js" --index STII
const { n, order, table } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const members = (mask) => [...Array(n).keys()].filter((i) => (mask >> i) & 1);
const choose = (a, b) => (b === 0 ? 1 : (choose(a - 1, b - 1) * a) / b);
const sizes = table.map((_, mask) => members(mask).length);

const dividends = [...table];
for (let i = 0; i < n; i++)
  for (let mask = 0; mask < table.length; mask++) if ((mask >> i) & 1) dividends[mask] -= dividends[mask ^ (1 << i)];

const values = [];
for (let s = 0; s < table.length; s++) {
  if (sizes[s] > order) continue;
  let value = dividends[s];
  if (sizes[s] === order)
    for (let r = s + 1; r < table.length; r++) if ((r & s) === s) value += dividends[r] / choose(sizes[r], order);
  values.push({ coalition: members(s), value });
}
console.log(JSON.stringify({ values }));
