//! An allocator that asks for huge pages under large blocks. It lives in this crate for its `unsafe`.

use std::alloc::{GlobalAlloc, Layout, System};

use rustix::param::page_size;

/// Two huge pages, so that a block holds a whole one however it is aligned.
const LARGE: usize = 4 << 20;

/// The system's allocator. Faulting in a large test 4 KiB at a time would take a third of the time
/// that it takes to read it, and most systems give huge pages only on request.
pub struct HugePages;

// SAFETY: every call goes to `System` unchanged, and the advice alters no memory.
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= LARGE && !block.is_null() {
        // From the start of its page: advice on part of a mapping splits it, and `realloc` must then copy.
        let before = block.addr() % page_size();
        let start = block.wrapping_sub(before).cast();
        // SAFETY: this advice changes no contents or rights, and may fail.
        unsafe { libc::madvise(start, before + size, libc::MADV_HUGEPAGE) };
    }
    block
}
