// Called as `post INPUT ANSWER FEEDBACK_DIR/` after each pass, with the output on standard input.
#include <stdio.h>
#include <string.h>

enum { MARBLES = 20, ACCEPT = 42, REJECT = 43 };

static const char *feedback;

static FILE *in_feedback(const char *name, const char *mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", feedback, name);
    return fopen(path, mode);
}

static int reject(const char *why) {
    fprintf(in_feedback("judgemessage.txt", "w"), "%s\n", why);
    return REJECT;
}

static int has_more(void) {
    char extra;
    return scanf(" %c", &extra) == 1;
}

static int carry(long long x) {
    long long count, marble;
    int is_sent[MARBLES] = {0};
    if (scanf("%lld", &count) != 1 || count < 0 || count > MARBLES) return reject("expected a count");
    for (int i = 0; i < count; i++) {
        if (scanf("%lld", &marble) != 1 || marble < 0 || marble >= MARBLES) return reject("expected a marble");
        if (is_sent[marble]++) return reject("a marble is sent twice");
    }
    if (has_more()) return reject("there is more after the marbles");
    fprintf(in_feedback("sent.txt", "w"), "%lld\n", x);
    FILE *next = in_feedback("nextpass.in", "w");
    fprintf(next, "receive %lld", count);
    for (int i = MARBLES - 1; i >= 0; i--) {
        if (is_sent[i]) fprintf(next, " %d", i);
    }
    fprintf(next, "\n");
    return ACCEPT;
}

int main(int argc, char **argv) {
    char role[16];
    long long x, received;
    if (argc < 4 || fscanf(fopen(argv[1], "r"), "%15s %lld", role, &x) != 2) return 1;
    feedback = argv[3];
    if (strcmp(role, "send") == 0) return carry(x);
    if (fscanf(in_feedback("sent.txt", "r"), "%lld", &x) != 1) return 1;
    if (scanf("%lld", &received) != 1 || has_more()) return reject("expected one integer");
    return received == x ? ACCEPT : reject("that is not the integer that was sent");
}
