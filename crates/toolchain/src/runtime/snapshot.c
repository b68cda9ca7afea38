// A copy of a static program's memory, to put back after each run. Most of what a short forked run
// costs is page tables and page faults, and a child that shares its server's memory has neither.

enum {
    // Beyond this, copying back costs as much as forking.
    MAX_SAVED = 1 << 20,
    MAX_PIECES = 32,
    // Writing so many zeros is cheaper than a fault or two.
    SHORT_GAP = 96 << 10,
    WARM_STACK = 16 << 10,
    // The pages that a run has used stay in memory, and are zeroed in place. More than SHORT_GAP of
    // them stay for KEPT_RUNS runs only, which costs less than faulting them in once more.
    MAX_KEPT = 32 << 20,
    KEPT_RUNS = 12,
    // More than any hole between the mappings that a program starts with.
    SNAPSHOT_ROOM = 16 << 20,
    // Below the snapshot lies the first large block of a run, which a wrong program may overrun.
    GUARD = 1 << 20,
};

struct snapshot {
    uintptr_t page, heap_end;
    size_t pieces, saved, kept_pieces, kept_bytes;
    int runs_until_scan;
    // A piece without a copy was all zeros.
    struct piece {
        uintptr_t start, end;
        char *copy;
    } piece[MAX_PIECES], kept[MAX_PIECES];
    char copies[MAX_SAVED];
};

static uintptr_t map_pages(size_t size, long protection) {
    long flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    long address = syscall(SYS_mmap, 0L, size, protection, flags, -1L, 0L);
    return address == -1 ? 0 : address;
}

static uintptr_t page_up(const struct snapshot *it, uintptr_t address) {
    return (address + it->page - 1) & -it->page;
}

// Room for a snapshot, and for `extra` bytes after it. Whatever is mapped later lies below it.
static struct snapshot *new_snapshot(size_t extra) {
    uintptr_t guard = map_pages(GUARD + SNAPSHOT_ROOM + extra, PROT_READ | PROT_WRITE);
    if (!guard || syscall(SYS_mprotect, guard, (long)GUARD, (long)PROT_NONE) != 0) return 0;
    struct snapshot *it = (void *)(guard + GUARD);
    // A huge page would make every run look 2 MiB larger.
    syscall(SYS_madvise, it, SNAPSHOT_ROOM + extra, (long)MADV_NOHUGEPAGE);
    it->page = getauxval(AT_PAGESZ);
    for (size_t size = SNAPSHOT_ROOM; size >= it->page; size /= 2) {
        uintptr_t filler;
        do filler = map_pages(size, PROT_NONE);
        while (filler > (uintptr_t)it && size < SNAPSHOT_ROOM);
        if (filler) syscall(SYS_munmap, filler, size);
        // Addresses are handed out upwards, as they are when the stack has no limit.
        if (!filler || filler > (uintptr_t)it) return 0;
    }
    return it;
}

static int add_piece(struct snapshot *it, uintptr_t start, uintptr_t end, int is_zero) {
    if (start >= end) return 1;
    if (it->pieces == MAX_PIECES || (!is_zero && end - start > MAX_SAVED - it->saved)) return 0;
    char *copy = is_zero ? 0 : memcpy(it->copies + it->saved, (void *)start, end - start);
    it->saved += is_zero ? 0 : end - start;
    struct piece *last = it->pieces ? &it->piece[it->pieces - 1] : 0;
    if (last && last->end == start && last->copy && copy) last->end = end;
    else it->piece[it->pieces++] = (struct piece){start, end, copy};
    return 1;
}

// For memory that began as zeros. It may be huge, and only the C library has touched it yet.
static int add_anonymous(struct snapshot *it, uintptr_t start, uintptr_t end) {
    unsigned char resident[4096];
    uintptr_t zeros = start, span = sizeof resident * it->page;
    for (uintptr_t chunk = start; chunk < end; chunk += span) {
        uintptr_t size = end - chunk < span ? end - chunk : span;
        if (syscall(SYS_mincore, chunk, size, resident) != 0) return 0;
        for (uintptr_t index = 0, at = chunk; at < chunk + size; index++, at += it->page) {
            char *bytes = (char *)at;
            if (!(resident[index] & 1) || (!*bytes && !memcmp(bytes, bytes + 1, it->page - 1))) continue;
            if (!add_piece(it, zeros, at, 1) || !add_piece(it, at, at + it->page, 0)) return 0;
            zeros = at + it->page;
        }
    }
    return add_piece(it, zeros, end, 1);
}

// The end of the program's own variables, or 0 if they cannot be saved.
static uintptr_t add_program(struct snapshot *it) {
    const Elf64_Phdr *headers = (void *)((char *)&__ehdr_start + __ehdr_start.e_phoff);
    uintptr_t constants_end = 0, end = 0;
    for (int i = 0; i < __ehdr_start.e_phnum; i++) {
        // Shared libraries have variables too.
        if (headers[i].p_type == PT_INTERP) return 0;
        if (headers[i].p_type == PT_GNU_RELRO)
            constants_end = (load_bias() + headers[i].p_vaddr + headers[i].p_memsz) & -it->page;
    }
    for (int i = 0; i < __ehdr_start.e_phnum; i++) {
        if (headers[i].p_type != PT_LOAD || !(headers[i].p_flags & PF_W)) continue;
        uintptr_t start = load_bias() + headers[i].p_vaddr;
        uintptr_t file_end = page_up(it, start + headers[i].p_filesz);
        end = page_up(it, start + headers[i].p_memsz);
        if (!add_piece(it, start > constants_end ? start : constants_end, file_end, 0)) return 0;
        if (!add_anonymous(it, file_end, end)) return 0;
    }
    return end;
}

// Whether it could. The caller must not be on the program's stack, which is in use above `frame`.
static int take_snapshot(struct snapshot *it, uintptr_t frame) {
    uintptr_t program_end = add_program(it);
    it->heap_end = syscall(SYS_brk, 0L);
    uintptr_t heap_end = page_up(it, it->heap_end), heap = heap_end;
    int is_apart = program_end <= heap_end || (uintptr_t)&__ehdr_start > (uintptr_t)it;
    if (!program_end || !is_apart || heap_end > (uintptr_t)it) return 0;
    unsigned char resident;
    while (heap != program_end && syscall(SYS_mincore, heap - it->page, it->page, &resident) == 0) heap -= it->page;

    // The program's path is the last thing on its stack.
    const char *path = (char *)getauxval(AT_EXECFN);
    struct rlimit limit;
    if (!path || syscall(SYS_prlimit64, 0L, (long)RLIMIT_STACK, 0L, &limit) != 0) return 0;
    uintptr_t top = page_up(it, (uintptr_t)path + strlen(path)), warm = (frame - WARM_STACK) & -it->page;
    if (limit.rlim_cur < 4 * SHORT_GAP || limit.rlim_cur >= top - (uintptr_t)it - 2 * SNAPSHOT_ROOM) return 0;
    return add_anonymous(it, heap, heap_end) && add_piece(it, page_up(it, top - limit.rlim_cur), warm, 1) &&
           add_anonymous(it, warm, top);
}

static int is_large_gap(const struct piece *piece) {
    return !piece->copy && piece->end - piece->start > SHORT_GAP;
}

// Notes the pages of a gap that are in memory, as far as there is room.
static void keep_used_pages(struct snapshot *it, const struct piece *gap) {
    unsigned char resident[4096];
    uintptr_t span = sizeof resident * it->page;
    for (uintptr_t chunk = gap->start; chunk < gap->end; chunk += span) {
        uintptr_t size = gap->end - chunk < span ? gap->end - chunk : span;
        if (syscall(SYS_mincore, chunk, size, resident) != 0) return;
        for (uintptr_t index = 0, at = chunk; at < chunk + size; index++, at += it->page) {
            if (!(resident[index] & 1)) continue;
            int is_next = at > gap->start && it->kept_pieces && it->kept[it->kept_pieces - 1].end == at;
            if (it->kept_bytes >= MAX_KEPT || (!is_next && it->kept_pieces == MAX_PIECES)) return;
            if (!is_next) it->kept[it->kept_pieces++].start = at;
            it->kept[it->kept_pieces - 1].end = at + it->page, it->kept_bytes += it->page;
        }
    }
}

static void drop_pages(uintptr_t start, uintptr_t end) {
    if (start < end) syscall(SYS_madvise, start, end - start, (long)MADV_DONTNEED);
}

// Hands back to the system all of a gap that is not kept.
static void drop_other_pages(const struct snapshot *it, const struct piece *gap) {
    uintptr_t done = gap->start;
    for (const struct piece *kept = it->kept; kept < it->kept + it->kept_pieces; kept++)
        if (kept->start >= gap->start && kept->end <= gap->end) drop_pages(done, kept->start), done = kept->end;
    drop_pages(done, gap->end);
}

// A run without page faults has written only to pages that were in memory before it.
static void restore_snapshot(struct snapshot *it, int has_faulted) {
    uintptr_t heap_end = page_up(it, it->heap_end);
    syscall(SYS_brk, it->heap_end);
    syscall(SYS_munmap, heap_end, (uintptr_t)it - GUARD - heap_end);

    it->runs_until_scan -= it->runs_until_scan > 0;
    int lets_go = !it->runs_until_scan && it->kept_bytes > SHORT_GAP;
    int scans = !it->runs_until_scan && !lets_go && has_faulted;
    if (lets_go || scans) it->kept_pieces = it->kept_bytes = 0;
    if (scans) it->runs_until_scan = KEPT_RUNS;

    for (const struct piece *piece = it->piece; piece < it->piece + it->pieces; piece++) {
        if (piece->copy) memcpy((void *)piece->start, piece->copy, piece->end - piece->start);
        else if (!is_large_gap(piece)) memset((void *)piece->start, 0, piece->end - piece->start);
        if (is_large_gap(piece) && scans) keep_used_pages(it, piece);
        if (is_large_gap(piece) && (has_faulted || lets_go)) drop_other_pages(it, piece);
    }
    for (const struct piece *kept = it->kept; kept < it->kept + it->kept_pieces; kept++)
        memset((void *)kept->start, 0, kept->end - kept->start);
}
