// Plays Nim against the solution: perfectly when it can win, and with varied moves when it cannot.
// Called as testlib interactors are: interactor INPUT LOG.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { ACCEPTED = 0, WRONG = 1, JURY_FAULT = 3 };

static int n, piles[20], stones;
static unsigned long long state;

// Seeded by the board and the solution's moves, so that a game can be repeated.
static int below(int bound) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (int)((state >> 33) % (unsigned)bound);
}

static int blank(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// The solution's next word if it is a number from 1 to `most`, else 0.
static int read_number(int most) {
    int c, value = 0;
    while (blank(c = getchar())) {}
    for (; c != EOF && !blank(c); c = getchar()) {
        if (c < '0' || c > '9') return 0;
        value = 10 * value + (c - '0');
        if (value < 1 || value > most) return 0;
    }
    return value;
}

static void take(int index, int amount) {
    piles[index] -= amount;
    stones -= amount;
    state += 1000ULL * index + amount;
}

static void jury_moves(void) {
    int xor = 0, index = below(n), amount;
    for (int i = 0; i < n; i++) xor ^= piles[i];
    if (xor != 0) {
        while ((piles[index] ^ xor) > piles[index]) index = (index + 1) % n;
        amount = piles[index] - (piles[index] ^ xor);
    } else {
        while (piles[index] == 0) index = (index + 1) % n;
        int style = below(4);
        amount = style == 0 ? 1 : style == 1 ? piles[index] : 1 + below(piles[index]);
    }
    take(index, amount);
    printf("%d %d\n", index + 1, amount);
    fflush(stdout);
}

static void finish(int status, const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(status);
}

static void read_board(const char *path) {
    FILE *input = fopen(path, "r");
    if (!input || fscanf(input, "%d", &n) != 1 || n < 1 || n > 20) finish(JURY_FAULT, "FAIL cannot read n");
    for (int i = 0; i < n; i++) {
        if (fscanf(input, "%d", &piles[i]) != 1) finish(JURY_FAULT, "FAIL cannot read a pile");
        stones += piles[i];
        state = 1009 * state + piles[i];
    }
    fclose(input);
}

int main(int argc, char **argv) {
    if (argc < 2) finish(JURY_FAULT, "FAIL usage: interactor INPUT LOG");
    // A solution that has already left must get a verdict, not kill the jury.
    signal(SIGPIPE, SIG_IGN);
    read_board(argv[1]);

    printf("%d\n", n);
    for (int i = 0; i < n; i++) printf("%d%c", piles[i], i + 1 < n ? ' ' : '\n');
    fflush(stdout);

    for (;;) {
        int pile = read_number(n);
        if (pile == 0) finish(WRONG, "wrong answer expected a pile from 1 to n");
        int amount = read_number(piles[pile - 1]);
        if (amount == 0) finish(WRONG, "wrong answer expected an amount from 1 to the size of the pile");
        take(pile - 1, amount);
        if (stones == 0) break;
        jury_moves();
        if (stones == 0) finish(WRONG, "wrong answer the jury took the last stone");
    }

    int c;
    while (blank(c = getchar())) {}
    if (c != EOF) finish(WRONG, "wrong answer there is more after the last move");
    finish(ACCEPTED, "ok the solution took the last stone");
}
