// The fork server. A request is one more entry for the environment, which may be empty, and a NUL.

// The start of iostream is most of what a small C++ program does, and is the same in every run.
extern void start_iostream(void *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
extern void end_iostream(void *) __asm__("_ZNSt8ios_base4InitD1Ev") __attribute__((weak));

static long control;
static char request[4096];

static int await_request(void) {
    return syscall(SYS_read, control, request, sizeof request) > 0;
}

// Returns whether the child had page faults. `channel` is passed, as the child may write over any variable.
static int report_end(long channel, long child) {
    int status;
    struct rusage used;
    if (child < 0 || syscall(SYS_wait4, child, &status, 0L, &used) < 0) _exit(0);
    int64_t seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec;
    int64_t micros = seconds * 1000000 + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
    int64_t reply[] = {status, micros, used.ru_maxrss};
    syscall(SYS_write, channel, reply, sizeof reply);
    return used.ru_minflt || used.ru_majflt;
}

// Other C libraries have no contexts.
#ifdef __GLIBC__
enum { SERVER_STACK = 128 << 10 };

extern int __clone(int (*)(void *), void *, int, void *, ...);

static struct snapshot *snapshot;
static ucontext_t program_start;
static uintptr_t program_frame;
static volatile int is_child;

static int resume_program(void *unused) {
    is_child = 1;
    return setcontext(&program_start);
}

// Runs on a stack of its own. Each child is a process with its own descriptors, limits and signals,
// and shares only the memory.
static void serve_from_snapshot(void) {
    struct snapshot *saved = snapshot;
    long channel = control;
    if (!take_snapshot(saved, program_frame)) return;
    char *child_stack = (char *)saved + SNAPSHOT_ROOM;
    while (await_request()) {
        long child = __clone(resume_program, child_stack, CLONE_VM | SIGCHLD, 0);
        restore_snapshot(saved, report_end(channel, child));
    }
    _exit(0);
}

// Returns 1 in each child, or 0 at once if the program's memory cannot be saved.
static int share_memory(void) {
    ucontext_t server;
    if (!(snapshot = new_snapshot(SERVER_STACK)) || getcontext(&server) != 0) return 0;
    program_frame = (uintptr_t)&server;
    server.uc_stack = (stack_t){.ss_sp = (char *)snapshot + SNAPSHOT_ROOM, .ss_size = SERVER_STACK};
    server.uc_link = &program_start;
    makecontext(&server, serve_from_snapshot, 0);
    swapcontext(&program_start, &server);
    return is_child;
}
#else
static int share_memory(void) { return 0; }
#endif

static void fork_children(void) {
    while (await_request()) {
        pid_t child = fork();
        if (child == 0) return;
        report_end(control, child);
    }
    _exit(0);
}

// Returns in each child, before the program's own constructors.
__attribute__((constructor(100))) static void serve(void) {
    const char *number = getenv("CAIRN_SERVER");
    if (!number) return;
    control = *number - '0';
    unsetenv("CAIRN_SERVER");
    if (start_iostream && end_iostream) start_iostream(request), end_iostream(request);
    free(*(void *volatile[]){malloc(1)});
    if (!share_memory()) fork_children();
    syscall(SYS_close, control);
    if (*request) putenv(request);
}
