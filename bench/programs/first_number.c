// A reference that costs nothing, so that only generating and validating are measured.
#include <stdio.h>

int main(void) {
    long n;
    if (scanf("%ld", &n) != 1) return 1;
    printf("%ld\n", n);
}
