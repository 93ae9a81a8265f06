//! Arrow IPC files and streams, a batch at a time.

use std::{
    io::{self, BufRead, BufReader},
    sync::Arc,
};

use arrow::{
    array::{Array, AsArray, RecordBatchReader, StructArray, new_empty_array},
    compute::cast,
    datatypes::{DataType, Field, FieldRef, Int64Type, TimeUnit},
    error::ArrowError,
    ipc::reader::{FileReader, StreamReader},
    json::writer::{Encoder, EncoderFactory, EncoderOptions, NullableEncoder, make_encoder},
};

use super::{
    arrow_messages::{Messages, WHAT, check_file},
    cells,
};
use crate::ingest::input::{bytes::Bytes, damaged, records::Records};

pub fn read(bytes: &mut Bytes, records: &mut Records) -> io::Result<()> {
    if bytes.head().starts_with(b"ARROW1") {
        let mut file = bytes.seekable()?;
        check_file(&mut file)?;
        let batches = FileReader::try_new_buffered(file, None).map_err(|cause| damaged(WHAT, cause))?;
        return push_batches(batches, records);
    }
    let mut streams = BufReader::new(bytes);
    while !streams.fill_buf()?.is_empty() {
        let batches = StreamReader::try_new(Messages::new(&mut streams), None).map_err(|cause| damaged(WHAT, cause))?;
        push_batches(batches, records)?;
    }
    Ok(())
}

fn push_batches(batches: impl RecordBatchReader, records: &mut Records) -> io::Result<()> {
    let schema = batches.schema();
    records.columns(schema.fields().iter().map(|field| field.name().as_str()))?;
    let options = EncoderOptions::default().with_encoder_factory(Arc::new(AsInParquet));
    let mut wanted = Vec::new();
    for (index, column) in schema.fields().iter().enumerate() {
        if make_encoder(column, &new_empty_array(column.data_type()), &options).is_ok() {
            wanted.push(index);
        } else {
            cells::check_unused(column.name(), column.data_type(), records.settings)?;
        }
    }
    let mut record = Vec::new();
    for batch in batches {
        let batch = batch.and_then(|batch| batch.project(&wanted)).map_err(|cause| damaged(WHAT, cause))?;
        cells::check_rows(batch.get_array_memory_size() as u64, batch.num_rows() as u64)?;
        let rows = StructArray::from(batch);
        let row = Arc::new(Field::new("row", rows.data_type().clone(), false));
        let mut encoder = make_encoder(&row, &rows, &options).map_err(|cause| damaged(WHAT, cause))?;
        for index in 0..rows.len() {
            record.clear();
            encoder.encode(index, &mut record);
            records.push(0, &record)?;
        }
    }
    Ok(())
}

/// Writes instants in UTC, which needs no table of time zones, and bytes as text.
#[derive(Debug)]
struct AsInParquet;

impl EncoderFactory for AsInParquet {
    fn make_default_encoder<'a>(
        &self,
        _: &'a FieldRef,
        array: &'a dyn Array,
        _: &'a EncoderOptions,
    ) -> Result<Option<NullableEncoder<'a>>, ArrowError> {
        let text: Box<dyn Fn(usize) -> Option<String>> = match array.data_type() {
            DataType::Timestamp(unit, _) => {
                let (ticks, per_second) = (cast(array, &DataType::Int64)?, per_second(*unit));
                Box::new(move |index| cells::instant(ticks.as_primitive::<Int64Type>().value(index), per_second))
            }
            DataType::Binary | DataType::LargeBinary | DataType::BinaryView | DataType::FixedSizeBinary(_) => {
                let bytes = cast(array, &DataType::LargeBinary)?;
                Box::new(move |index| Some(cells::binary(bytes.as_binary::<i64>().value(index))))
            }
            _ => return Ok(None),
        };
        Ok(Some(NullableEncoder::new(Box::new(Text(text)), array.nulls().cloned())))
    }
}

struct Text(Box<dyn Fn(usize) -> Option<String>>);

impl Encoder for Text {
    fn encode(&mut self, index: usize, out: &mut Vec<u8>) {
        serde_json::to_writer(out, &self.0(index)).expect("a string can be written to memory");
    }
}

fn per_second(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1_000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => 1_000_000_000,
    }
}
