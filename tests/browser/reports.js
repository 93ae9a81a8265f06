// Runs quis on simulated ratings, to get reports of several shapes.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const HOSTILE = [
  "<script>window.ran = 1</script>",
  '"><img src=x onerror="window.ran = 1">',
  "</text></svg><iframe src=x>",
  "=1+1 & <b>bold</b>",
];

const AWKWARD = [
  "W".repeat(200),
  "評価者".repeat(20),
  "Проверяющий ЖЩШ ".repeat(6).trim(),
  "مراجع طويل الاسم جدا",
  "a\u202eb\u001bc",
];

function quis(name, { evals, gold } = {}) {
  const cwd = resolve("runs", name);
  mkdirSync(cwd, { recursive: true });
  const file = (role, rows) => {
    writeFileSync(join(cwd, `${role}.jsonl`), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    return [`--${role}`, `${role}.jsonl`];
  };
  const command = evals ? ["run", ...file("evals", evals), ...file("gold", gold)] : ["demo"];
  const run = spawnSync(process.env.QUIS, [...command, "--out", "out"], { cwd, encoding: "utf8" });
  const page = join(cwd, "out", "report.html");
  if (run.status === 2 || !existsSync(page)) throw new Error(`${name}: ${run.error ?? run.stderr}`);
  return page;
}

// Each reviewer errs more often than the one before it.
function ratings(reviewers, dimensions, items = 120) {
  const [evals, gold] = [[], []];
  for (const [dimension, levels] of Object.entries(dimensions)) {
    const rating = (at) => ({ [typeof levels[0] === "number" ? "score" : "label"]: levels[at % levels.length] });
    for (let at = 0; at < items; at++) {
      const text = HOSTILE[at % HOSTILE.length];
      const item = `${at} ${text}`;
      gold.push({ item, dimension, source: "human", note: `note-${at}`, ...rating(at) });
      reviewers.forEach((reviewer, rank) => {
        const error = (at * 37) % 100 < 2 + rank * 5 ? 1 + (at % 3) * 2 : 0;
        evals.push({ item, reviewer, dimension, content: text.repeat(20), evidence: text, ...rating(at + error) });
      });
    }
  }
  return { evals, gold };
}

const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1);

export function reports() {
  const judges = upTo(12).map((number) => `judge-${number}`);
  const names = [...HOSTILE, ...AWKWARD];
  return {
    sample: quis("sample"),
    one: quis("one", ratings(["judge"], { overall: ["pass", "fail"] })),
    weak: quis("weak", ratings(["good", "weak"], { overall: ["pass", "fail"] }, 400)),
    many: quis(
      "many",
      ratings(judges, { safety: ["pass", "fail"], pick: ["a", "b", "tie"], clarity: upTo(10), depth: upTo(100) }),
    ),
    hostile: quis("hostile", ratings(names, { [HOSTILE[1]]: names, [AWKWARD[0]]: upTo(5) })),
    empty: quis("empty", { evals: [], gold: [] }),
  };
}
