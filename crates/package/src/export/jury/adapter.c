// This part is both C and C++, and its names keep clear of any program that shares its file.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef _WIN32
#include <process.h>
#else
#include <ftw.h>
#include <sys/mman.h>
#include <sys/wait.h>
#endif
#ifdef __linux__
#include <sys/inotify.h>
#endif

enum cairn_protocol { CAIRN_TESTLIB, CAIRN_KATTIS, CAIRN_CMS };
enum cairn_role { CAIRN_VALIDATOR, CAIRN_CHECKER, CAIRN_INTERACTOR };
enum cairn_verdict { CAIRN_ACCEPTED, CAIRN_WRONG, CAIRN_BROKEN };
// When Kattis wants to be told a score.
enum cairn_scores { CAIRN_NEVER, CAIRN_PARTIAL, CAIRN_ALWAYS };
// How the number of testlib's quitp is read.
enum cairn_scale { CAIRN_UNSTATED, CAIRN_SHARE, CAIRN_PERCENT, CAIRN_POINTS };
enum { CAIRN_MOST_WORDS = 256, CAIRN_MOST_TEXT = 4096 };

static const struct cairn_program {
    enum cairn_role role;
    enum cairn_protocol protocol;
    enum cairn_scale scale;
    const char *interpreter, *file, *arguments[CAIRN_MOST_WORDS - 8];
} cairn_programs[] = {CAIRN_PROGRAMS};

// What each test is worth, by a hash of its input. A sample's worth is negative.
static const struct {
    unsigned long long hash;
    double worth;
} cairn_worths[] = {CAIRN_WORTHS{0, 0}};

// The files of one test, whichever protocol named them.
static struct {
    const char *self, *input, *output, *answer, *feedback, *from_solution, *to_solution;
    // What the test can score in the judge's own group; 0 if the judge did not say.
    double worth;
    char *folder;
} cairn_test;

static struct {
    enum cairn_verdict verdict;
    double share;
    const char *message, *team_message;
} cairn_result = {CAIRN_BROKEN, 0, "", ""};

static void cairn_fail(const char *what) {
    perror(what);
    _exit(3);
}

// ---- Files.

static char *cairn_join(const char *folder, const char *name) {
    char *path = (char *)malloc(strlen(folder) + strlen(name) + 2);
    sprintf(path, "%s/%s", folder, name);
    return path;
}

// The start of a file; empty if there is none.
static char *cairn_read(const char *path) {
    char *text = (char *)calloc(CAIRN_MOST_TEXT, 1);
    FILE *file = fopen(path, "rb");
    if (file) {
        text[fread(text, 1, CAIRN_MOST_TEXT - 1, file)] = '\0';
        fclose(file);
    }
    return text;
}

static void cairn_write(const char *path, const char *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file)) cairn_fail(path);
}

#ifdef _WIN32
static void cairn_make_folder(void) { cairn_test.folder = (char *)"."; }
static void cairn_remove_folder(void) {}
#else
static void cairn_make_folder(void) {
    const char *places[] = {cairn_test.feedback, getenv("TMPDIR"), "/tmp", ".", "/dev/shm"};
    for (size_t at = 0; !cairn_test.folder && at < sizeof places / sizeof *places; ++at)
        if (places[at]) cairn_test.folder = mkdtemp(cairn_join(places[at], "adapter-XXXXXX"));
}

static int cairn_remove_one(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

static void cairn_remove_folder(void) {
    if (cairn_test.folder) nftw(cairn_test.folder, cairn_remove_one, 8, FTW_DEPTH | FTW_PHYS);
}
#endif

// A new, empty file. It is kept in memory where the judge allows no writing.
static const char *cairn_scratch(const char *name) {
#ifdef __linux__
    if (!cairn_test.folder) {
        char number[16];
        sprintf(number, "%d", memfd_create(name, 0));
        return cairn_join("/proc/self/fd", number);
    }
#endif
    const char *path = cairn_join(cairn_test.folder ? cairn_test.folder : ".", name);
    cairn_write(path, "", 0);
    return path;
}

static const char *cairn_save_standard_input(void) {
    static char block[1 << 16];
    const char *path = cairn_scratch("adapter.stdin");
    FILE *file = fopen(path, "wb");
    for (long size; file && (size = read(0, block, sizeof block)) > 0;)
        if (!fwrite(block, (size_t)size, 1, file)) cairn_fail(path);
    if (!file || fclose(file)) cairn_fail(path);
    return path;
}

// ---- Starting a program: cairn_launch returns its exit status, or -1 if it crashed.

#if defined(CAIRN_LINKED)
// The program is linked with this file and runs in this process; its exit comes back here.
static jmp_buf cairn_after_exit;
static volatile int cairn_exit_status, cairn_is_running;
int __real_main(int argc, char **argv);

static void cairn_catch_exit(int status, void *unused) {
    (void)unused;
    cairn_exit_status = status & 255;
    if (cairn_is_running) longjmp(cairn_after_exit, 1);
}

// Registered first, so that it runs after the program's destructors.
__attribute__((constructor(101))) static void cairn_prepare(void) { on_exit(cairn_catch_exit, NULL); }

static int cairn_launch(int count, const char **words) {
    cairn_is_running = 1;
    if (!setjmp(cairn_after_exit)) exit(__real_main(count, (char **)words));
    fflush(NULL);
    return cairn_exit_status;
}
#elif defined(_WIN32)
static int cairn_launch(int count, const char **words) {
    for (int at = 0; at < count; ++at) {
        char *quoted = (char *)malloc(strlen(words[at]) + 3);
        sprintf(quoted, "\"%s\"", words[at]);
        words[at] = quoted;
    }
    return (int)_spawnvp(_P_WAIT, cairn_test.self, (char *const *)words);
}
#else
static int cairn_launch(int count, const char **words) {
    int status;
    const pid_t child = count > 0 ? fork() : -1;
    if (child == 0) {
        execvp(words[0], (char *const *)words);
        perror(words[0]);
        abort();
    }
    if (child < 0 || waitpid(child, &status, 0) < 0) cairn_fail("fork");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
#endif

#ifdef CAIRN_FILES
// The programs are stored inside this executable, because judges copy it alone.
#define CAIRN_EMBED(number, name) \
    __asm__(".pushsection .rodata\ncairn_start" #number ": .incbin " #name "\ncairn_end" #number ":\n.popsection"); \
    extern const char cairn_start##number[], cairn_end##number[];
#define CAIRN_UNPACK(number, name) cairn_unpack(name, cairn_start##number, cairn_end##number);
CAIRN_FILES(CAIRN_EMBED)

static void cairn_unpack(const char *name, const char *start, const char *end) {
    char *path = cairn_join(cairn_test.folder, name);
    for (char *slash = path + strlen(cairn_test.folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    cairn_write(path, start, (size_t)(end - start));
    chmod(path, 0700);
}

static const char *cairn_locate(const char *file) {
    if (!cairn_test.folder) cairn_fail("no folder can be written");
    CAIRN_FILES(CAIRN_UNPACK)
    return cairn_join(cairn_test.folder, file);
}
#else
static const char *cairn_locate(const char *file) {
    (void)file;
    return cairn_test.self;
}
#endif

// Points a standard stream at a file, and returns a copy of what it was.
static int cairn_redirect(int stream, const char *path) {
    const int before = dup(stream), file = path ? open(path, stream == 0 ? O_RDONLY : O_WRONLY) : dup(stream);
    if (file < 0 || dup2(file, stream) < 0) cairn_fail(path ? path : "dup");
    close(file);
    return before;
}

// ---- Reading a program's verdict.

static void cairn_give_share(double share) {
    cairn_result.verdict = !(share >= 0 && share <= 1 + 1e-9) ? CAIRN_BROKEN : share > 0 ? CAIRN_ACCEPTED : CAIRN_WRONG;
    cairn_result.share = share < 1 - 1e-9 ? share : 1;
}

// What the test is worth in Cairn, or `otherwise` if it is in no subtask.
static double cairn_worth(double otherwise) {
    unsigned long long hash = 0xcbf29ce484222325ULL;
    FILE *input = fopen(cairn_test.input, "rb");
    if (!input) cairn_fail(cairn_test.input);
    for (int byte; (byte = getc(input)) != EOF;)
        if (byte != '\r') hash = (hash ^ (unsigned)byte) * 0x100000001b3ULL;
    fclose(input);
    for (size_t at = 0; cairn_worths[at].hash; ++at)
        if (cairn_worths[at].hash == hash) return cairn_worths[at].worth;
    return cairn_test.worth > 0 ? cairn_test.worth : otherwise;
}

static void cairn_give_points(double points, enum cairn_scale scale) {
    const double worth = cairn_worth(scale == CAIRN_UNSTATED && points <= 1 ? 1 : 100);
    // Cairn compares scores to six places.
    cairn_give_share(worth < 0 || (points - worth < 1e-6 && worth - points < 1e-6) ? 1 : points / worth);
    if (cairn_result.verdict == CAIRN_WRONG) cairn_result.verdict = CAIRN_ACCEPTED;
}

static void cairn_read_testlib(int status, const char *said, enum cairn_scale scale) {
    double score;
    // The verdict comes last, after any lines of the program's own log.
    for (const char *line = said; (line = strchr(line, '\n')) && *++line;)
        if (!strncmp(line, "points ", 7) || !strncmp(line, "partially correct (", 19)) said = line;
    if (sscanf(said, " partially correct (%lf)", &score) == 1) cairn_give_share(score / 100);
    else if (status == 0) cairn_give_share(1);
    else if (status == 1 || status == 2 || status == 4 || status == 8) cairn_give_share(0);
    else if (status != 7) return;
    else if (sscanf(said, " points %lf", &score) != 1 && sscanf(said, " points points_info=%lf", &score) != 1 &&
             sscanf(said, "%lf", &score) != 1) return;
    else if (scale == CAIRN_PERCENT) cairn_give_share(score / 100);
    else if (scale == CAIRN_SHARE || (scale == CAIRN_UNSTATED && score <= 1)) cairn_give_share(score);
    else cairn_give_points(score, scale);
}

static void cairn_read_kattis(int status, const char *feedback) {
    double score;
    const char *message = cairn_read(cairn_join(feedback, "judgemessage.txt"));
    if (*message) cairn_result.message = message;
    cairn_result.team_message = cairn_read(cairn_join(feedback, "teammessage.txt"));
    if (status == 43) cairn_give_share(0);
    else if (status != 42) return;
    else if (sscanf(cairn_read(cairn_join(feedback, "score_multiplier.txt")), "%lf", &score) == 1) cairn_give_share(score);
    else if (sscanf(cairn_read(cairn_join(feedback, "score.txt")), "%lf", &score) == 1) cairn_give_points(score, CAIRN_UNSTATED);
    else cairn_give_share(1);
    remove(cairn_join(feedback, "score_multiplier.txt")), remove(cairn_join(feedback, "score.txt"));
}

static void cairn_read_cms(int status, const char *printed) {
    double share;
    if (strncmp(cairn_result.message, "translate:", 10)) cairn_result.team_message = cairn_result.message;
    if (status == 0 && sscanf(printed, "%lf", &share) == 1) cairn_give_share(share);
}

// ---- Calling a program in its own protocol.

static const char *cairn_descriptor_path(int stream) {
    char number[16];
    sprintf(number, "%d", dup(stream));
    return cairn_join("/dev/fd", number);
}

#ifdef __linux__
static int cairn_held[2];

static void cairn_let_go(int number) { signal(number, SIG_IGN), close(cairn_held[0]), close(cairn_held[1]); }

// In CMS a solution opens its input first, so a manager that opens its own input first waits for
// ever. Both ends of the solution's input are held open until the manager has used it.
static void cairn_allow_any_order(const char *to_solution) {
    cairn_held[0] = open(to_solution, O_WRONLY | O_CLOEXEC);
    cairn_held[1] = open(to_solution, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const int watch = inotify_init1(IN_CLOEXEC);
    signal(SIGIO, cairn_let_go);
    inotify_add_watch(watch, to_solution, IN_MODIFY | IN_CLOSE_WRITE);
    fcntl(watch, F_SETOWN, getpid()), fcntl(watch, F_SETFL, O_ASYNC);
}
#else
static void cairn_allow_any_order(const char *to_solution) { (void)to_solution; }
#endif

static void cairn_run(const struct cairn_program *program) {
    const char *words[CAIRN_MOST_WORDS] = {0}, **word = words;
    const char *printed = cairn_scratch("adapter.stdout"), *said = cairn_scratch("adapter.stderr");
    // The judge's own folder is the one that lasts from pass to pass.
    const char *feedback = CAIRN_HAS_PASSES ? cairn_test.feedback : cairn_test.folder ? cairn_test.folder : ".";
    const char *reads = cairn_test.from_solution, *writes = cairn_test.to_solution;
    const int talks = program->role == CAIRN_INTERACTOR;
    if (program->interpreter) *word++ = program->interpreter;
    *word++ = cairn_locate(program->file);
    if (!talks) reads = cairn_test.output, writes = printed;

    if (program->role == CAIRN_VALIDATOR) {
        reads = cairn_test.input;
        if (program->protocol == CAIRN_CMS) *word++ = cairn_test.input;
        if (program->protocol == CAIRN_CMS && !program->arguments[0]) *word++ = "0";
    } else if (program->protocol == CAIRN_TESTLIB) {
        *word++ = cairn_test.input, *word++ = cairn_test.output, *word++ = cairn_test.answer;
    } else if (program->protocol == CAIRN_KATTIS) {
        *word++ = cairn_test.input, *word++ = cairn_test.answer, *word++ = cairn_join(feedback, "");
    } else if (talks) {
        if (writes) cairn_allow_any_order(writes);
        *word++ = reads ? reads : cairn_descriptor_path(0);
        *word++ = writes ? writes : cairn_descriptor_path(1);
        reads = cairn_test.input, writes = printed;
    } else {
        *word++ = cairn_test.input, *word++ = cairn_test.answer, *word++ = cairn_test.output;
    }
    for (const char *const *argument = program->arguments; *argument; ++argument) *word++ = *argument;

    // CMS opens the solution's input first, and each end of a named pipe waits for the other.
    const int old_output = cairn_redirect(1, writes), old_input = cairn_redirect(0, reads);
    const int old_errors = cairn_redirect(2, said);
    const int status = cairn_launch((int)(word - words), words);
    dup2(old_input, 0), dup2(old_output, 1), dup2(old_errors, 2);

    cairn_result.verdict = CAIRN_BROKEN;
    cairn_result.message = cairn_read(said);
    if (program->role == CAIRN_VALIDATOR) cairn_give_share(status == (program->protocol == CAIRN_KATTIS ? 42 : 0));
    // Python's status for a crash is testlib's for a wrong answer.
    else if (status == 1 && strstr(cairn_result.message, "Traceback (most recent call last)")) return;
    else if (program->protocol == CAIRN_TESTLIB) cairn_read_testlib(status, cairn_result.message, program->scale);
    else if (program->protocol == CAIRN_KATTIS) cairn_read_kattis(status, feedback);
    else cairn_read_cms(status, cairn_read(printed));
}

// ---- Being called in the judge's protocol.

static void cairn_take_arguments(int argc, char **argv) {
    const enum cairn_role role = cairn_programs[0].role;
    const int talks = role == CAIRN_INTERACTOR;
    if (role != CAIRN_VALIDATOR && argc < (talks && CAIRN_JUDGE != CAIRN_KATTIS ? 3 : 4)) cairn_fail("too few arguments");
    for (int at = 1; at < argc; ++at) sscanf(argv[at], "worth=%lf", &cairn_test.worth);
    cairn_test.self = argv[0];
    if (role != CAIRN_VALIDATOR && CAIRN_JUDGE == CAIRN_KATTIS) cairn_test.feedback = argv[3];
    cairn_make_folder();

    if (role == CAIRN_VALIDATOR) {
        cairn_test.input = cairn_save_standard_input();
    } else if (CAIRN_JUDGE == CAIRN_TESTLIB) {
        cairn_test.input = argv[1], cairn_test.output = argv[2];
        cairn_test.answer = argc > 3 ? argv[3] : cairn_scratch("adapter.answer");
        if (talks) cairn_write(cairn_test.output, "", 0);
    } else if (CAIRN_JUDGE == CAIRN_KATTIS) {
        cairn_test.input = argv[1], cairn_test.answer = argv[2];
        cairn_test.output = talks ? cairn_scratch("adapter.log") : cairn_save_standard_input();
    } else if (talks) {
        cairn_test.from_solution = argv[1], cairn_test.to_solution = argv[2];
        cairn_test.input = cairn_save_standard_input();
        cairn_test.answer = cairn_scratch("adapter.answer"), cairn_test.output = cairn_scratch("adapter.log");
    } else {
        cairn_test.input = argv[1], cairn_test.answer = argv[2], cairn_test.output = argv[3];
    }
}

static void cairn_give_feedback(const char *name, const char *text) {
    if (*text && cairn_test.feedback) cairn_write(cairn_join(cairn_test.feedback, name), text, strlen(text));
}

static int cairn_report_to_kattis(void) {
    char score[64];
    if (!CAIRN_HAS_PASSES) {
        cairn_give_feedback("judgemessage.txt", cairn_result.message);
        cairn_give_feedback("teammessage.txt", cairn_result.team_message);
    }
    if (!cairn_test.feedback || cairn_result.verdict == CAIRN_BROKEN) fputs(cairn_result.message, stderr);
    if (cairn_result.verdict != CAIRN_ACCEPTED) return cairn_result.verdict == CAIRN_WRONG ? 43 : 1;
    if (CAIRN_HAS_PASSES && !access(cairn_join(cairn_test.feedback, "nextpass.in"), F_OK)) return 42;
    // A problem that passes or fails has no use for a part of the score.
    if (CAIRN_SCORES == CAIRN_NEVER) return cairn_result.share < 1 ? 43 : 42;
    sprintf(score, "%.17g\n", cairn_result.share * cairn_test.worth);
    if (CAIRN_SCORES == CAIRN_ALWAYS || (cairn_result.share < 1 && cairn_test.worth > 0)) cairn_give_feedback("score.txt", score);
    return 42;
}

// The package tells Polygon that points are a percentage.
static int cairn_report_to_testlib(void) {
    const int is_partial = cairn_result.verdict == CAIRN_ACCEPTED && cairn_result.share < 1;
    if (is_partial) fprintf(stderr, "points %.8f ", 100 * cairn_result.share);
    else fputs(cairn_result.verdict == CAIRN_ACCEPTED ? "ok " : cairn_result.verdict == CAIRN_WRONG ? "wrong answer " : "FAIL ", stderr);
    fputs(cairn_result.message, stderr);
    return is_partial ? 7 : cairn_result.verdict == CAIRN_ACCEPTED ? 0 : cairn_result.verdict == CAIRN_WRONG ? 1 : 3;
}

// CMS shows the message to the contestant, so the jury's is kept back.
static int cairn_report_to_cms(void) {
    const double share = cairn_result.share;
    const char *stock = share >= 1 ? "translate:success" : share > 0 ? "translate:partial" : "translate:wrong";
    if (cairn_result.verdict == CAIRN_BROKEN) {
        fputs(cairn_result.message, stderr);
        return 1;
    }
    printf("%.10f\n", share);
    fprintf(stderr, "%s\n", *cairn_result.team_message ? cairn_result.team_message : stock);
    return 0;
}

static void cairn_adapt(int argc, char **argv) {
    static const char *const settings[] = {CAIRN_ENVIRONMENT "CAIRN_ADAPTED=1"};
    for (size_t at = 0; at < sizeof settings / sizeof *settings; ++at) putenv((char *)settings[at]);
#ifdef SIGPIPE
    // A solution that ends early is at fault, not the interactor that writes to it.
    signal(SIGPIPE, SIG_IGN);
#endif
    cairn_take_arguments(argc, argv);
    for (size_t at = 0; at < sizeof cairn_programs / sizeof *cairn_programs; ++at)
        if (at == 0 || cairn_result.verdict == CAIRN_ACCEPTED) cairn_run(&cairn_programs[at]);
    cairn_remove_folder();
    const int status = CAIRN_JUDGE == CAIRN_KATTIS ? cairn_report_to_kattis()
                       : CAIRN_JUDGE == CAIRN_CMS  ? cairn_report_to_cms()
                                                   : cairn_report_to_testlib();
    fflush(NULL);
    _exit(status);
}

#if defined(CAIRN_FILES)
int main(int argc, char **argv) { cairn_adapt(argc, argv); }
#elif defined(CAIRN_LINKED)
int __wrap_main(int argc, char **argv) { return cairn_adapt(argc, argv), 0; }
#else
// The program follows in this file. Before its main can start, it is run again as a child.
__attribute__((constructor(101))) static void cairn_take_over(int argc, char **argv) {
#ifdef _WIN32
    argc = __argc, argv = __argv;
#endif
    if (!getenv("CAIRN_ADAPTED")) cairn_adapt(argc, argv);
}
#endif
