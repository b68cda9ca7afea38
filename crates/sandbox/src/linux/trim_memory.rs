//! Makes the helper small, because the kernel reports no program as smaller than its parent.

use std::ffi::{c_int, c_void};
use std::ops::Range;

use rustix::param::page_size;

/// How many pages of code come back together.
const PIECE: usize = 8;

/// Forgets the code and constants in memory. What is still needed comes back in small pieces.
pub fn drop_clean_pages() {
    let piece = PIECE * page_size();
    for segment in constant_segments() {
        // A fault maps up to 2 MiB round it, but never past the end of a mapping. Marking every
        // other piece, in a way that means nothing without core dumps, makes each a mapping.
        for start in segment.clone().step_by(2 * piece) {
            advise(start..segment.end.min(start + piece), libc::MADV_DONTDUMP);
        }
        advise(segment, libc::MADV_DONTNEED);
    }
    // Resets the peak to the present size. If it cannot, small programs merely look larger.
    let _ = std::fs::write("/proc/self/clear_refs", "5");
}

fn advise(pages: Range<usize>, advice: c_int) {
    // SAFETY: these whole pages were never writable, so they come back from their file unchanged.
    unsafe { libc::madvise(pages.start as *mut c_void, pages.len(), advice) };
}

/// The read-only pages of the executable and its libraries.
fn constant_segments() -> Vec<Range<usize>> {
    let mut segments = Vec::<Range<usize>>::new();
    // SAFETY: `note_segments` takes its last argument for just this type.
    unsafe { libc::dl_iterate_phdr(Some(note_segments), (&raw mut segments).cast()) };
    segments
}

unsafe extern "C" fn note_segments(
    object: *mut libc::dl_phdr_info,
    _: usize,
    found: *mut c_void,
) -> c_int {
    // SAFETY: the loader passes a valid description with that many headers, and the caller's list.
    let (base, headers, found) = unsafe {
        let object = &*object;
        let headers = std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into());
        (
            object.dlpi_addr,
            headers,
            &mut *found.cast::<Vec<Range<usize>>>(),
        )
    };
    for header in headers {
        if header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_W == 0 {
            let start = (base + header.p_vaddr) as usize;
            let end = start + header.p_filesz as usize;
            found.push(start.next_multiple_of(page_size())..end - end % page_size());
        }
    }
    0
}
