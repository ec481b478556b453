// A solution of `expression` for numbers of one digit.
function extreme(line, from, to, sign) {
  let best = from === to ? sign * Number(line[from]) : -Infinity;
  for (let split = from + 1; split < to; split += 2) {
    const left = extreme(line, from, split - 1, sign), right = extreme(line, split + 1, to, sign);
    best = Math.max(best, sign * (line[split] === "+" ? left + right : left * right));
  }
  return sign * best;
}

for (const line of require("fs").readFileSync(0, "utf8").trim().split("\n").slice(0, -1)) {
  console.log(`${extreme(line, 0, line.length - 1, -1)} ${extreme(line, 0, line.length - 1, 1)}`);
}
