"""Write the rows of a DuckDB query to standard output as an Arrow stream, for `quis run --evals -`."""

import argparse
import sys

import duckdb
import pyarrow as pa

ROWS_PER_BATCH = 100_000

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("query")
parser.add_argument("--database", default=":memory:")
arguments = parser.parse_args()

batches = duckdb.connect(arguments.database).sql(arguments.query).to_arrow_reader(ROWS_PER_BATCH)
stream = pa.ipc.new_stream(sys.stdout.buffer, batches.schema)
for batch in batches:
    stream.write(batch)
# Not a `with` block, which would write the end marker after a failure too, and pass off some rows as all of them.
stream.close()
