#include <stdio.h>
#include <stdlib.h>

static long number(long least, long most, int after) {
    long value = 0;
    int digits = 0, c;
    while ((c = getchar()) >= '0' && c <= '9') {
        if (digits++ && !value) exit(43);
        if ((value = 10 * value + c - '0') > most) exit(43);
    }
    if (!digits || value < least || c != after) exit(43);
    return value;
}

int main(void) {
    long n = number(1, 100000, ' ');
    number(0, 1000000000, '\n');
    while (n--) number(1, 1000000000, n ? ' ' : '\n');
    return getchar() == EOF ? 42 : 43;
}
