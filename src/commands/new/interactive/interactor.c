// Called as `interactor INPUT OUTPUT ANSWER`, and talks to the solution on the standard streams.
// It exits with 0 to accept and with 1 to reject, and says why on standard error.
#include <stdio.h>

#include "constants.h"

static int verdict(int status, const char *why) {
    fprintf(stderr, "%s\n", why);
    return status;
}

int main(int argc, char **argv) {
    long long n, secret, guess;
    FILE *input = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (!input || fscanf(input, "%lld %lld", &n, &secret) != 2) return verdict(3, "bad input");
    printf("%lld\n", n);
    for (int used = 0; used < MAX_GUESSES; used++) {
        fflush(stdout);
        if (scanf("%lld", &guess) != 1) return verdict(1, "expected a guess");
        if (guess < 1 || guess > n) return verdict(1, "a guess is out of range");
        puts(secret < guess ? "<" : secret > guess ? ">" : "=");
        if (guess == secret) return verdict(0, "found");
    }
    return verdict(1, "too many guesses");
}
