// Called as `checker INPUT OUTPUT ANSWER`.
// It exits with 0 to accept and with 1 to reject, and says why on standard error.
#include <stdio.h>

static int verdict(int status, const char *why) {
    fprintf(stderr, "%s\n", why);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 3) return verdict(3, "too few arguments");
    FILE *input = fopen(argv[1], "r"), *output = fopen(argv[2], "r");
    long long n, chosen, value, equal = 0, greater = 0;
    char extra;
    if (!input || !output || fscanf(input, "%lld", &n) != 1) return verdict(3, "bad input");
    if (fscanf(output, "%lld", &chosen) != 1) return verdict(1, "expected an integer");
    if (fscanf(output, " %c", &extra) == 1) return verdict(1, "there is more after the integer");
    while (fscanf(input, "%lld", &value) == 1) {
        equal += value == chosen;
        greater += value > chosen;
    }
    if (equal == 0) return verdict(1, "that is not one of the integers");
    if (2 * greater >= n) return verdict(1, "too many of the integers are greater");
    return verdict(0, "right");
}
