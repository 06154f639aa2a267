//! Reads a stream's options from the list of doubles that `js/engine/setup.ts` writes.
//!
//! A list is its length and then its items, text is a list of code units or bytes, and an optional part starts with
//! 0 or 1. Serde would do this job in more bytes of wasm than the whole parser has.
//!
//! A setup that is too short or too long is a bug in the host, and traps. Reading on would give other options than
//! those asked for, and results that look right.

use super::Stream;
use crate::Parser;
#[cfg(feature = "column-bindings")]
use crate::columns::{ColumnKind, Columns};
use crate::options::{BigInts, ExtraOptions, Format, MAX_RECORD_BYTES, Options};
use crate::query::Query;
use crate::query::filter::{Filter, Operand, Test};
use crate::query::path::Step;
use alloc::boxed::Box;
use alloc::vec::Vec;

#[derive(Clone, Copy)]
// @shared
enum StepKind {
    Any,
    Index,
    Name,
}

#[derive(Clone, Copy)]
// @shared
enum FilterKind {
    All,
    Not,
    Exists,
    Contains,
    Compare,
}

#[derive(Clone, Copy)]
// @shared
enum OperandKind {
    Null,
    Boolean,
    String,
    Number,
}

struct Reader<'a>(core::slice::Iter<'a, f64>);

impl Reader<'_> {
    #[inline(never)]
    fn double(&mut self) -> f64 {
        let Some(&double) = self.0.next() else { panic!("the setup is too short") };
        double
    }

    fn finish(&self) {
        assert!(self.0.as_slice().is_empty(), "the setup is too long");
    }

    #[inline(never)]
    fn count(&mut self) -> usize {
        self.double() as usize
    }

    fn flag(&mut self) -> bool {
        self.count() != 0
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> T) -> Vec<T> {
        (0..self.count()).map(|_| item(self)).collect()
    }

    #[inline(never)]
    fn bytes(&mut self) -> Vec<u8> {
        self.list(|reader| reader.count() as u8)
    }

    #[inline(never)]
    fn units(&mut self) -> Vec<u16> {
        self.list(|reader| reader.count() as u16)
    }

    /// One of `kinds`, which must list an enum's variants in their order.
    fn kind<T: Copy>(&mut self, kinds: &[T]) -> T {
        kinds[self.count()]
    }

    fn step(&mut self) -> Step {
        match self.kind(&[StepKind::Any, StepKind::Index, StepKind::Name]) {
            StepKind::Any => Step::Any,
            StepKind::Index => Step::Index(self.double() as u64),
            StepKind::Name => Step::Name(self.units()),
        }
    }

    fn filter(&mut self) -> Filter {
        use FilterKind::{All, Compare, Contains, Exists, Not};
        match self.kind(&[All, Not, Exists, Contains, Compare]) {
            All => Filter::All(self.list(Self::filter)),
            Not => Filter::Not(Box::new(self.filter())),
            Exists => Filter::Test(self.units(), Test::Exists),
            Contains => Filter::Test(self.units(), Test::Contains(self.units())),
            Compare => Filter::Test(
                self.units(),
                Test::Compare { orders: self.count() as u8, operands: self.list(Self::operand) },
            ),
        }
    }

    #[inline(never)]
    fn query(&mut self) -> Query {
        let mut query = Query::new(
            self.flag().then(|| self.list(Self::step)),
            self.flag().then(|| self.filter()),
            self.flag().then(|| self.list(Self::units)),
        );
        query.is_required = self.flag();
        query.indexing_names = self.list(Self::count);
        query
    }

    fn operand(&mut self) -> Operand {
        match self.kind(&[OperandKind::Null, OperandKind::Boolean, OperandKind::String, OperandKind::Number]) {
            OperandKind::Null => Operand::Null,
            OperandKind::Boolean => Operand::Boolean(self.flag()),
            OperandKind::String => Operand::String(self.units()),
            OperandKind::Number => Operand::Number {
                value: self.double(),
                rounding: self.double().total_cmp(&0.0),
                digits: self.bytes(),
                printed: self.bytes(),
            },
        }
    }

    /// How JSON text is read, which starts every setup. The other options are left at their defaults.
    #[inline(never)]
    fn grammar(&mut self) -> (Options, ExtraOptions) {
        let options = Options {
            big_ints: self.kind(&[BigInts::Number, BigInts::BigInt, BigInts::String]),
            lenient: self.flag(),
            max_record_bytes: self.count().min(MAX_RECORD_BYTES),
            max_depth: self.count(),
            ..Options::default()
        };
        (options, ExtraOptions { skip_prose: self.flag(), ..ExtraOptions::default() })
    }

    fn records(&mut self) -> (Options, ExtraOptions) {
        let (mut options, mut extra) = self.grammar();
        extra.sniff = self.flag();
        extra.error_field = self.flag();
        options.format = self.kind(&[Format::Auto, Format::Ndjson, Format::Sse, Format::JsonSeq, Format::Json]);
        options.labelled_html = self.flag();
        options.positions = self.flag();
        options.quote_values = self.flag();
        options.event_fields = self.flag();
        options.text_payload = self.flag();
        options.require_end = self.flag();
        options.events = self.flag().then(|| self.list(Self::bytes));
        options.end_marker = self.flag().then(|| self.bytes());
        options.query = self.query();
        options.query.named_paths = self.list(Self::query);
        (options, extra)
    }

    #[cfg(feature = "column-bindings")]
    fn columns(&mut self, query: &Query) -> Columns {
        use ColumnKind::{Boolean, Category, Float32, Float64, Int32, Int64, String, Time};
        let fields = self.list(|reader| {
            (reader.units(), reader.kind(&[Float64, Float32, Int32, Int64, Time, Boolean, String, Category]))
        });
        Columns::new(fields, query, self.double().to_bits())
    }
}

/// The setup of a partial value, or of a log's row.
pub fn read_grammar(setup: &[f64]) -> (Options, ExtraOptions) {
    let reader = &mut Reader(setup.iter());
    let read = reader.grammar();
    reader.finish();
    read
}

/// The stream that a setup of records describes. Its columns, if it has any, come last.
pub(super) fn read_stream(setup: &[f64]) -> Stream {
    let reader = &mut Reader(setup.iter());
    let (options, extra) = reader.records();
    #[cfg(feature = "column-bindings")]
    if !reader.0.as_slice().is_empty() {
        let columns = Box::new(reader.columns(&options.query));
        reader.finish();
        return Stream::Columns(Box::new(Parser::with_extra(options, extra)), Some(columns));
    }
    reader.finish();
    Stream::Records(Box::new(Parser::with_extra(options, extra)))
}
