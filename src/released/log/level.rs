pub use crate::logs::level::Level;
use crate::logs::level::Scale;

impl Level {
    /// Reads a name, or a number as pino and bunyan count.
    pub fn read(text: &[u8]) -> Option<Self> {
        Self::read_on(text, Scale::Pino)
    }

    /// Reads a number from 0 to 7, and no name.
    pub fn from_syslog(text: &[u8]) -> Option<Self> {
        text.first().filter(|first| first.is_ascii_digit()).and(Self::read_on(text, Scale::Syslog))
    }
}
