// The counters of an instrumented build.

enum { LESS = 1, EQUAL = 2, GREATER = 4, REAL = 8, SLOTS = 1 << 17, SITES = 1 << 14 };

// A branch, or a comparison with the operands that came nearest without being equal.
static struct site {
    uint32_t address;
    uint16_t relations, bits;
    uint64_t count;
    int64_t left, right;
} sites[SITES];
static uint16_t slots[SLOTS];
static unsigned last_site;

// Calls are at least four bytes apart. Nearby code shares a page of `slots`, and every page that a
// run touches costs a fault. Site 0 takes what does not fit.
static inline struct site *site_at(void *call) {
    uintptr_t address = (uintptr_t)call;
    uint16_t *slot = &slots[(address - (uintptr_t)&__ehdr_start) / 4 % SLOTS];
    if (__builtin_expect(!*slot, 0) && last_site < SITES - 8) {
        *slot = __atomic_add_fetch(&last_site, 1, __ATOMIC_RELAXED) % SITES;
        sites[*slot].address = address - 1 - load_bias();
    }
    return &sites[*slot];
}

static inline uint64_t distance(int64_t left, int64_t right) {
    return left < right ? (uint64_t)right - left : (uint64_t)left - right;
}

static inline void compare(void *call, int64_t left, int64_t right, int kind) {
    struct site *site = site_at(call);
    if (++site->count > 4096) return;
    site->relations |= kind | (left < right ? LESS : left == right ? EQUAL : GREATER);
    int bits = 64 - __builtin_clzll(distance(left, 0) | distance(right, 0) | 1);
    if (bits > site->bits && kind != REAL) site->bits = bits;
    // Less one, so that a distance of zero counts as the greatest.
    if (distance(left, right) - 1 < distance(site->left, site->right) - 1) site->left = left, site->right = right;
}

// Neighbouring doubles become neighbouring integers.
static inline int64_t ordered(double value) {
    int64_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits < 0 ? INT64_MIN - bits : bits;
}

#define CALL __builtin_return_address(0)
#define INTEGERS(bytes, type) \
    void __sanitizer_cov_trace_cmp##bytes(type left, type right) { compare(CALL, left, right, 0); } \
    void __sanitizer_cov_trace_const_cmp##bytes(type left, type right) { compare(CALL, right, left, 0); }
INTEGERS(1, int8_t)
INTEGERS(2, int16_t)
INTEGERS(4, int32_t)
INTEGERS(8, int64_t)
void __sanitizer_cov_trace_cmpf(float left, float right) { compare(CALL, ordered(left), ordered(right), REAL); }
void __sanitizer_cov_trace_cmpd(double left, double right) { compare(CALL, ordered(left), ordered(right), REAL); }
void __sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases) {}
void __sanitizer_cov_trace_pc(void) { site_at(CALL)->count++; }

__attribute__((destructor(100))) static void report(void) {
    const char *number = last_site ? getenv("CAIRN_COUNTERS") : 0;
    if (number) syscall(SYS_write, (long)(*number - '0'), sites + 1, last_site % SITES * sizeof *sites);
}
