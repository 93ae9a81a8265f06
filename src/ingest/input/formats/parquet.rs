//! Apache Parquet. Each chunk is a part of a row group, and decodes only the columns that are read.

use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
    sync::{Arc, Mutex},
};

use arrow::datatypes::{DataType, Schema};
use bytes::Bytes;
use parquet::{
    arrow::{
        ProjectionMask,
        arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder},
    },
    basic::LogicalType,
    errors::ParquetError,
    file::reader::{ChunkReader, Length},
};

use super::{
    columnar::{Converter, TableSchema, VARIANT_EXTENSION},
    parquet_footer::{WHAT, check_schema_depth},
};
use crate::ingest::{
    chunk::{Chunk, ChunkArena, Chunks, RecordSink},
    input::{
        bytes::InputBytes,
        errors::{check_expansion, check_rows, damaged},
        request::ReadRequest,
    },
};

/// Each chunk decodes its row group's dictionaries anew, so a chunk should not be small.
const CHUNK_ROWS: usize = 128 << 10;
const CHUNK_BYTES: usize = 8 << 20;

/// The rows that are decoded at a time.
const BATCH_ROWS: usize = 2048;

pub fn open(bytes: InputBytes, request: ReadRequest) -> io::Result<Chunks> {
    let mut file = bytes.into_file()?;
    check_schema_depth(&mut file)?;
    let file = SharedFile { size: file.metadata()?.len(), file: Arc::new(Mutex::new(file)), position: 0 };
    let metadata = load_metadata(&file).map_err(|cause| damaged(WHAT, cause))?;
    let schema = TableSchema::new(&annotated_schema(&metadata), request.settings)?;

    let count = |number: i64| usize::try_from(number).map_err(|_| damaged(WHAT, "it states a size below zero"));
    let groups = metadata.metadata().row_groups().iter();
    let groups = groups.map(|group| Ok((count(group.num_rows())?, count(group.total_byte_size())?)));
    let groups = groups.collect::<io::Result<Vec<_>>>()?;
    let rows = groups.iter().fold(0, |rows, group| group.0.saturating_add(rows));
    let claimed = count(metadata.metadata().file_metadata().num_rows())?;
    if rows != claimed {
        return Err(damaged(WHAT, format!("it claims {claimed} rows and holds {rows}")));
    }
    check_rows(file.size, rows as u64)?;
    check_expansion(file.size, groups.iter().fold(0, |size, group| group.1.saturating_add(size)) as u64)?;

    let table = Arc::new(ParquetTable { file, metadata, schema });
    // The first chunk has no rows, so that an empty table still gives the names of its columns.
    let header = ParquetChunk { table: table.clone(), group: 0, start: 0, rows: 0, size: 0 };
    let parts = groups.into_iter().enumerate().flat_map(move |(group, (rows, size))| {
        let parts = rows.div_ceil(CHUNK_ROWS).max(size.div_ceil(CHUNK_BYTES)).max(1);
        let (table, step) = (table.clone(), rows.div_ceil(parts).max(1));
        let part = move |start| ParquetChunk {
            table: table.clone(),
            group,
            start,
            rows: step.min(rows - start),
            size: size / parts,
        };
        (0..rows).step_by(step).map(part)
    });
    Ok(Box::new(std::iter::once(header).chain(parts).map(|chunk| Ok(Box::new(chunk) as _))))
}

/// Reads the footer. Text is asked for as views, which point into a page or its dictionary and copy nothing.
fn load_metadata(file: &SharedFile) -> Result<ArrowReaderMetadata, ParquetError> {
    // The writer's Arrow schema can name types that need more of Arrow than quis has. Parquet's own types say enough.
    let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
    let plain = ArrowReaderMetadata::load(file, options.clone())?;
    let columns = plain.schema().fields().iter().map(|column| match column.data_type() {
        DataType::Utf8 => (**column).clone().with_data_type(DataType::Utf8View),
        _ => (**column).clone(),
    });
    let with_views = options.with_schema(Arc::new(Schema::new(columns.collect::<Vec<_>>())));
    Ok(ArrowReaderMetadata::try_new(plain.metadata().clone(), with_views).unwrap_or(plain))
}

/// The columns, with what only the Parquet footer says of them: which are VARIANT, and the file's own metadata.
fn annotated_schema(metadata: &ArrowReaderMetadata) -> Schema {
    let stored = metadata.parquet_schema().root_schema().get_fields();
    let columns = metadata.schema().fields().iter().zip(stored).map(|(column, stored)| {
        let mut column = (**column).clone();
        if matches!(stored.get_basic_info().logical_type_ref(), Some(LogicalType::Variant(_))) {
            column.metadata_mut().insert(VARIANT_EXTENSION.0.to_owned(), VARIANT_EXTENSION.1.to_owned());
        }
        column
    });
    let entries = metadata.metadata().file_metadata().key_value_metadata().into_iter().flatten();
    let entries = entries.filter_map(|entry| Some((entry.key.clone(), entry.value.clone()?)));
    Schema::new(columns.collect::<Vec<_>>()).with_metadata(entries.collect::<std::collections::HashMap<_, _>>())
}

/// What all the chunks of one file share.
struct ParquetTable {
    file: SharedFile,
    metadata: ArrowReaderMetadata,
    schema: Arc<TableSchema>,
}

struct ParquetChunk {
    table: Arc<ParquetTable>,
    group: usize,
    /// The chunk's first row within its group.
    start: usize,
    rows: usize,
    size: usize,
}

impl Chunk for ParquetChunk {
    fn records<'a>(&'a self, arena: &'a ChunkArena, sink: &mut dyn RecordSink<'a>) -> io::Result<u64> {
        let ParquetTable { file, metadata, schema } = &*self.table;
        let columns = schema.columns_to_read(sink);
        if self.rows == 0 {
            return Ok(0);
        }
        let batches = ParquetRecordBatchReaderBuilder::new_with_metadata(file.clone(), metadata.clone())
            .with_projection(ProjectionMask::roots(metadata.parquet_schema(), columns.iter().copied()))
            .with_row_groups(vec![self.group])
            .with_offset(self.start)
            .with_limit(self.rows)
            .with_batch_size(BATCH_ROWS)
            .build()
            .map_err(|cause| damaged(WHAT, cause))?;
        let (converter, mut rows) = (Converter::new(arena, self.size), 0);
        for batch in batches {
            let batch = arena.hold(batch.map_err(|cause| damaged(WHAT, cause))?);
            schema.send_rows(batch, &columns, rows as u64, &converter, sink)?;
            rows += batch.num_rows();
        }
        if rows == self.rows { Ok(rows as u64) } else { Err(damaged(WHAT, "a column is shorter than the table")) }
    }

    fn size(&self) -> usize {
        self.size
    }
}

/// A file that several threads read, each from a position of its own. Clones of a plain `File` share one position.
#[derive(Clone)]
struct SharedFile {
    file: Arc<Mutex<File>>,
    size: u64,
    position: u64,
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().map_err(|_| io::Error::other("an earlier read broke off"))?;
        file.seek(SeekFrom::Start(self.position))?;
        let count = file.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.size
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<Self>;

    /// Only a page's header is read this way, so the buffer is small.
    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        Ok(BufReader::with_capacity(512, Self { position: start, ..self.clone() }))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        if start.saturating_add(length as u64) > self.size {
            return Err(ParquetError::EOF("it points outside the file".into()));
        }
        let mut bytes = vec![0; length];
        Self { position: start, ..self.clone() }.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
