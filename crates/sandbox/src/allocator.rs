//! An allocator that says when Cairn's own memory runs out, where Rust would only abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static IS_REPORTING: Cell<bool> = const { Cell::new(false) };
}

/// The system's allocator. When that refuses, the function gets the bytes that were asked for; it
/// must end the process, and not unwind.
pub struct ReportingAllocator(pub fn(usize) -> !);

impl ReportingAllocator {
    #[inline]
    fn checked(&self, block: *mut u8, size: usize) -> *mut u8 {
        // The report allocates a little too, and that may fail in turn.
        if block.is_null() && !IS_REPORTING.replace(true) {
            (self.0)(size);
        }
        block
    }
}

// SAFETY: every call goes to the system's allocator with its arguments unchanged.
unsafe impl GlobalAlloc for ReportingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.checked(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        self.checked(unsafe { System.realloc(block, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
