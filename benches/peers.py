"""The short scripts that someone would write instead of using quis: peers.py duckdb|polars EVALS GOLD.

Each prints four answers and checks nothing: the mean quadratic kappa with the humans and between
reviewers, the mean shift from v1 to v2, and the number of converged loops. On whole-number scores,
quadratic kappa is 1 - E[(x - y)²] / (E[x²] + E[y²] - 2 E[x] E[y]), which needs no table.
"""

import json
import sys
from pathlib import Path

QUIET = 0.5 - 1e-9


def duckdb_answers(evals: Path, gold: Path) -> dict[str, float]:
    import duckdb

    duckdb.execute("SET preserve_insertion_order = false; SET enable_progress_bar = false")
    duckdb.execute(
        "CREATE MACRO kappa(x, y) AS 1 - avg((x - y) * (x - y)) / (avg(x * x + y * y) - 2 * avg(x) * avg(y))"
    )
    types = "{item: 'TEXT', reviewer: 'TEXT', dimension: 'TEXT', rubric_version: 'TEXT', round: 'INT', score: 'DOUBLE'}"
    readers = {
        ".jsonl": f"read_ndjson(?, columns = {types})",
        ".csv": f"read_csv(?, types = {types})",
        ".parquet": "read_parquet(?)",
    }
    columns = "item, reviewer, dimension, rubric_version, round, score"
    duckdb.execute(f"CREATE TABLE log AS SELECT {columns} FROM {readers[evals.suffix]}", [str(evals)])
    duckdb.execute("CREATE TABLE people AS FROM read_ndjson(?) WHERE source = 'human'", [str(gold)])
    duckdb.execute("""CREATE TABLE said AS
        SELECT item, dimension, rubric_version, reviewer, max_by(score, round) AS score FROM log GROUP BY ALL""")
    queries = {
        "trust": """SELECT kappa(said.score, people.score) FROM said JOIN people USING (item, dimension)
            GROUP BY said.reviewer, dimension, rubric_version""",
        "pairs": """SELECT kappa(one.score, two.score)
            FROM said one JOIN said two USING (item, dimension, rubric_version) WHERE one.reviewer < two.reviewer
            GROUP BY one.reviewer, two.reviewer, dimension, rubric_version""",
        "drift": """SELECT avg(v2.score - v1.score)
            FROM (FROM said WHERE rubric_version = 'v1') v1
            JOIN (FROM said WHERE rubric_version = 'v2') v2 USING (item, dimension, reviewer)
            GROUP BY reviewer, dimension""",
        "converged": f"""WITH
            rounds AS (SELECT item, dimension, rubric_version, round, avg(score) AS mean FROM log GROUP BY ALL),
            tails AS (SELECT max_by(mean, round, 3) AS tail FROM rounds GROUP BY item, dimension, rubric_version)
            SELECT count(*) FROM tails WHERE len(tail) = 3 AND list_var_samp(tail) < {QUIET}""",
    }
    return {
        name: duckdb.execute(f"SELECT avg(answer) FROM ({query}) AS answers(answer)").fetchall()[0][0]
        for name, query in queries.items()
    }


def polars_answers(evals: Path, gold: Path) -> dict[str, float]:
    import polars as pl

    unit, names = ["item", "dimension"], ["item", "dimension", "rubric_version", "reviewer"]
    schema = pl.Schema({**{name: pl.String() for name in names}, "round": pl.Int32(), "score": pl.Float64()})
    if evals.suffix == ".jsonl":
        scan = pl.scan_ndjson(evals, schema=schema)
    else:
        scan = pl.scan_csv(evals, schema_overrides=schema) if evals.suffix == ".csv" else pl.scan_parquet(evals)
    log = scan.select(schema.names()).cast({pl.String: pl.Categorical}).collect().lazy()
    people = pl.scan_ndjson(gold).filter(source="human").select(*unit, other="score")
    said = log.group_by(names).agg(pl.col("score").max_by("round")).collect().lazy()
    others = said.rename({"reviewer": "colleague", "score": "other"})

    x, y, round_ = pl.col("score"), pl.col("other"), pl.col("round")
    kappa = 1 - ((x - y) ** 2).mean() / ((x * x + y * y).mean() - 2 * x.mean() * y.mean())
    queries = {
        "trust": said.join(people.cast({pl.String: pl.Categorical}), on=unit).group_by(names[1:]).agg(answer=kappa),
        "pairs": said.join(others, on=names[:3])
        .filter(pl.col("reviewer").to_physical() > pl.col("colleague").to_physical())
        .group_by(*names[1:], "colleague")
        .agg(answer=kappa),
        "drift": said.filter(rubric_version="v2")
        .join(others.filter(rubric_version="v1"), left_on=[*unit, "reviewer"], right_on=[*unit, "colleague"])
        .group_by("dimension", "reviewer")
        .agg(answer=(x - y).mean()),
        "converged": log.group_by(*names[:3], "round")
        .agg(x.mean())
        .filter(round_.max().over(names[:3]) - round_ < 3)
        .group_by(names[:3])
        .agg(rounds=pl.len(), variance=x.var())
        .select(answer=((pl.col("rounds") == 3) & (pl.col("variance") < QUIET)).sum()),
    }
    results = pl.collect_all(query.select(pl.col("answer").mean()) for query in queries.values())
    return {name: result.item() for name, result in zip(queries, results, strict=True)}


if __name__ == "__main__":
    print(
        json.dumps(
            {"duckdb": duckdb_answers, "polars": polars_answers}[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
        )
    )
