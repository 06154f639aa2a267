use crate::logs::value::Members;
pub use crate::logs::wrapper::{MAX_PIECE_BYTES, Piece, Unwrapped, Unwrapper, line_at, may_be_docker};
use alloc::vec::Vec;

impl Piece<'_> {
    /// Appends what the wrapper says, as a JSON object.
    pub fn write_wrapper(&self, out: &mut Vec<u8>) {
        let mut members = Members::open(out);
        self.write_members(&mut members);
        members.close();
    }
}
