use super::reader::Value;
use super::search::Glob;
use crate::json::Rules;
use crate::json::float::Powers;
pub use crate::logs::compare::Caveats as Doubts;
use crate::logs::compare::{self, Operands};
use crate::logs::level::{GivenLevels, Scale};
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::Range;

pub enum Test<'a> {
    Exists,
    Equals(&'a [u8]),
    Order { operand: &'a [u8], order: Ordering, or_equal: bool },
    Glob { exact: Glob, in_lower_case: Glob },
    Levels(u32),
    Times { absolute: Range<f64>, local: Range<f64> },
}

pub fn number_in(text: &[u8], powers: &Powers) -> Option<f64> {
    crate::logs::amount::number_in(text, false, powers)
}

/// A test of equality borrows its operands, so its tester is made anew for each value.
enum Inner<'a> {
    Equals(Operands),
    Other(compare::Tester<'a>),
}

pub struct Tester<'a> {
    inner: Inner<'a>,
    powers: &'a Powers,
    pub doubts: Doubts,
}

impl<'a> Tester<'a> {
    pub fn new(test: Test<'a>, powers: &'a Powers) -> Self {
        let other = |test| Inner::Other(compare::Tester::new(test, powers));
        let inner = match test {
            Test::Equals(operand) => Inner::Equals(Operands::new(&[operand], powers)),
            Test::Exists => other(compare::Test::Exists),
            Test::Order { operand, order, or_equal } => other(compare::Test::Order { operand, order, or_equal }),
            Test::Glob { exact, in_lower_case } => other(compare::Test::Glob { exact, in_lower_case }),
            Test::Times { absolute, local } => other(compare::Test::Times { absolute, local }),
            Test::Levels(passing) => {
                other(compare::Test::Levels { passing, scale: Scale::Guessed, given: GivenLevels::default() })
            }
        };
        Self { inner, powers, doubts: Doubts::default() }
    }

    pub fn passes(&mut self, value: Value, _rules: &Rules, scratch: &mut Vec<u8>) -> bool {
        let mut run = |tester: &mut compare::Tester| {
            tester.caveats = self.doubts;
            let passes = tester.passes(value, scratch);
            self.doubts = tester.caveats;
            passes
        };
        match &mut self.inner {
            Inner::Equals(operands) => {
                run(&mut compare::Tester::new(compare::Test::Equals { operands, are_quoted: false }, self.powers))
            }
            Inner::Other(tester) => run(tester),
        }
    }
}
