//! What the standard library would otherwise provide.

#![allow(unsafe_code)]

use alloc::boxed::Box;
use core::cell::RefCell;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use wasm_bindgen::prelude::wasm_bindgen;

/// An allocation has begun and not succeeded. It is set first, since in the JavaScript core a failure is an exception.
static LACKS_MEMORY: AtomicBool = AtomicBool::new(false);

/// After a trap: whether memory ran out. Any other trap is a bug. This touches nothing that a trap can have spoiled.
#[wasm_bindgen]
pub fn lacks_memory() -> bool {
    LACKS_MEMORY.load(Relaxed)
}

#[cfg(not(feature = "std"))]
mod without_std {
    use super::{LACKS_MEMORY, Relaxed};
    use core::alloc::{GlobalAlloc, Layout};

    /// An allocator that keeps [`LACKS_MEMORY`].
    struct Watched(talc::wasm::WasmDynamicTalc);

    #[global_allocator]
    static ALLOCATOR: Watched = Watched(talc::wasm::new_wasm_dynamic_allocator());

    fn watch(allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
        LACKS_MEMORY.store(true, Relaxed);
        let address = allocate();
        LACKS_MEMORY.store(address.is_null(), Relaxed);
        address
    }

    // SAFETY: each call goes to the inner allocator as it came, and its result comes back as it is.
    unsafe impl GlobalAlloc for Watched {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            watch(|| unsafe { self.0.alloc(layout) })
        }

        unsafe fn realloc(&self, address: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            watch(|| unsafe { self.0.realloc(address, layout, size) })
        }

        unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
            unsafe { self.0.dealloc(address, layout) }
        }
    }

    #[panic_handler]
    fn trap(_: &core::panic::PanicInfo) -> ! {
        core::arch::wasm32::unreachable()
    }
}

/// A value made on first use.
pub struct Global<T>(RefCell<Option<Box<T>>>);

// SAFETY: without atomics, a wasm instance has one thread.
#[cfg(not(target_feature = "atomics"))]
unsafe impl<T> Sync for Global<T> {}

impl<T: Default> Global<T> {
    pub const fn new() -> Self {
        Self(RefCell::new(None))
    }

    pub fn with<R>(&self, action: impl FnOnce(&mut T) -> R) -> R {
        action(self.0.borrow_mut().get_or_insert_with(Self::create))
    }

    #[cold]
    #[inline(never)]
    fn create() -> Box<T> {
        Box::default()
    }
}
