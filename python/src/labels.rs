//! One rater's labels as small codes. Only the first of each distinct value is ever turned into text.

use std::num::NonZeroUsize;

use arrow::{
    array::{Array, AsArray, downcast_integer_array},
    datatypes::{DataType, Float32Type, Float64Type},
    error::ArrowError,
    ffi_stream::ArrayStreamReader,
    util::display::{ArrayFormatter, FormatOptions},
};
use foldhash::HashMap;
use pyo3::{
    prelude::*,
    types::{PyCapsule, PyDict, PyList},
};
use quis::embed::too_many_labels;

use crate::{
    distinct::{Distinct, MOST_CODES},
    error::{catching_panics, exception, usage},
    stream,
};

/// How many of a list's objects are remembered by their address.
const RECENT_OBJECTS: usize = 251;

/// How many of a list's objects are read between two looks for Ctrl-C.
const OBJECTS_PER_SIGNAL_CHECK: usize = 1 << 16;

#[pyclass(frozen, module = "quis._native")]
#[derive(Default)]
pub struct Labels {
    /// The text of each code. A blank one is missing.
    pub texts: Vec<String>,
    pub codes: Vec<u16>,
    code_of_text: HashMap<String, u16>,
}

#[pymethods]
impl Labels {
    /// `text_of` gives the text of an object.
    #[staticmethod]
    fn of_list(values: &Bound<'_, PyList>, text_of: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (py, mut labels) = (values.py(), Self::default());
        // A list mostly repeats a few objects, and an address is compared much faster than a dict is searched.
        let mut recent: Vec<Option<(Bound<'_, PyAny>, u16)>> = vec![None; RECENT_OBJECTS];
        let seen = PyDict::new(py);
        labels.codes.reserve(values.len());
        for (position, value) in values.iter().enumerate() {
            if position % OBJECTS_PER_SIGNAL_CHECK == 0 {
                py.check_signals()?;
            }
            let slot = &mut recent[value.as_ptr().addr() % RECENT_OBJECTS];
            let code = match slot {
                Some((known, code)) if known.is(&value) => *code,
                _ => slot.insert((value.clone(), labels.code_of_object(&value, &seen, text_of)?)).1,
            };
            labels.codes.push(code);
        }
        Ok(labels)
    }

    /// The bytes of a numpy array whose values are `width` bytes each. `text_at` gives the text at a position.
    #[staticmethod]
    fn of_bytes(bytes: &[u8], width: NonZeroUsize, text_at: &Bound<'_, PyAny>) -> PyResult<Self> {
        let width = width.get();
        let distinct = text_at.py().detach(|| match width {
            1 => Distinct::of_integers(bytes.iter().copied()),
            4 => Distinct::of_integers(bytes.as_chunks().0.iter().map(|&value| u32::from_ne_bytes(value))),
            8 => Distinct::of_integers(bytes.as_chunks().0.iter().map(|&value| u64::from_ne_bytes(value))),
            _ => Distinct::of(bytes.chunks_exact(width)),
        })?;
        let mut labels = Self::default();
        labels.append(distinct, |position| text_at.call1((position,))?.extract())?;
        Ok(labels)
    }

    /// An Arrow stream of one column.
    #[staticmethod]
    fn of_stream(name: &str, capsule: &Bound<'_, PyCapsule>) -> PyResult<Self> {
        catching_panics(|| {
            let (py, refusal) = (capsule.py(), |cause| stream::refusal(name, &cause));
            let arrays =
                stream::collect(py, name, ArrayStreamReader::try_new(stream::take(capsule)?).map_err(refusal)?)?;
            py.detach(|| arrays.iter().try_fold(Self::default(), |labels, array| labels.with_array(name, array)))
        })
    }
}

impl Labels {
    fn code_of_text(&mut self, text: String) -> PyResult<u16> {
        let code = *self.code_of_text.entry(text).or_insert_with_key(|text| {
            self.texts.push(text.clone());
            self.texts.len() as u16 - 1
        });
        if self.texts.len() > MOST_CODES { Err(exception(too_many_labels())) } else { Ok(code) }
    }

    fn code_of_object(
        &mut self,
        value: &Bound<'_, PyAny>,
        seen: &Bound<'_, PyDict>,
        text_of: &Bound<'_, PyAny>,
    ) -> PyResult<u16> {
        // The search fails for a value that cannot be hashed, which `text_of` then refuses in better words.
        if let Ok(Some(code)) = seen.get_item(value) {
            return code.extract();
        }
        let code = self.code_of_text(text_of.call1((value,))?.extract()?)?;
        // No NaN equals another, so remembering missing labels would only fill the dict.
        if !self.texts[usize::from(code)].is_empty() {
            seen.set_item(value, code)?;
        }
        Ok(code)
    }

    fn append(&mut self, mut distinct: Distinct, text_at: impl Fn(usize) -> PyResult<String>) -> PyResult<()> {
        let code_at = |&position: &usize| self.code_of_text(text_at(position)?);
        let own_codes = distinct.firsts.iter().map(code_at).collect::<PyResult<Vec<_>>>()?;
        if !own_codes.iter().copied().eq(0..own_codes.len() as u16) {
            distinct.codes.iter_mut().for_each(|code| *code = own_codes[usize::from(*code)]);
        }
        if self.codes.is_empty() {
            self.codes = distinct.codes;
        } else {
            self.codes.append(&mut distinct.codes);
        }
        Ok(())
    }

    fn with_array(mut self, name: &str, array: &dyn Array) -> PyResult<Self> {
        if array.data_type().is_nested() {
            return Err(usage(format!("{name} has several values a row"), "Pass one column, such as df[\"label\"]."));
        }
        let refusal = |cause: ArrowError| stream::refusal(name, &cause);
        let formatter = ArrayFormatter::try_new(array, &FormatOptions::new()).map_err(refusal)?;
        // Equal keys of a dictionary stand for equal values.
        let values = array.as_any_dictionary_opt().map_or(array, |dictionary| dictionary.keys());
        let distinct = downcast_integer_array!(
            values => match values.null_count() {
                0 => Distinct::of_integers(values.values().iter().copied()),
                _ => Distinct::of(values.iter()),
            },
            DataType::Boolean => Distinct::of(values.as_boolean().iter()),
            DataType::Float32 => Distinct::of(values.as_primitive::<Float32Type>().iter().map(|it| it.map(f32::to_bits))),
            DataType::Float64 => Distinct::of(values.as_primitive::<Float64Type>().iter().map(|it| it.map(f64::to_bits))),
            DataType::Utf8 => Distinct::of(values.as_string::<i32>().iter()),
            DataType::LargeUtf8 => Distinct::of(values.as_string::<i64>().iter()),
            DataType::Utf8View => Distinct::of(values.as_string_view().iter()),
            _ => Distinct::of((0..array.len()).map(|position| formatter.value(position).to_string())),
        )?;
        self.append(distinct, |position| formatter.value(position).try_to_string().map_err(refusal))?;
        Ok(self)
    }
}
