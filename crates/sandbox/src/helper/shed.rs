//! Makes the helper small, because the kernel reports no program as smaller than its parent.

use std::ffi::{c_int, c_void};

use rustix::param::page_size;

/// Forgets the pages of code and constants in memory; those still needed come back one by one.
pub fn shed_pages() {
    // SAFETY: the callback has the signature asked for, and uses no data of its own.
    unsafe { libc::dl_iterate_phdr(Some(shed_object), std::ptr::null_mut()) };
    // Resets the peak to the present size. If it cannot, small programs merely look larger.
    let _ = std::fs::write("/proc/self/clear_refs", "5");
}

unsafe extern "C" fn shed_object(
    object: *mut libc::dl_phdr_info,
    _: usize,
    _: *mut c_void,
) -> c_int {
    // SAFETY: the loader passes a valid description with that many segments.
    let (base, segments) = unsafe {
        let object = &*object;
        (
            object.dlpi_addr,
            std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()),
        )
    };
    let is_constant = |it: &&_| matches!(**it, libc::Elf64_Phdr { p_type: libc::PT_LOAD, p_flags, .. } if p_flags & libc::PF_W == 0);
    for segment in segments.iter().filter(is_constant) {
        let start = (base + segment.p_vaddr) as usize;
        let end = (start + segment.p_filesz as usize) / page_size() * page_size();
        let start = start.next_multiple_of(page_size());
        // SAFETY: these whole pages were never writable, so they come back from the file unchanged.
        unsafe {
            libc::madvise(
                start as *mut c_void,
                end.saturating_sub(start),
                libc::MADV_DONTNEED,
            )
        };
    }
    0
}
