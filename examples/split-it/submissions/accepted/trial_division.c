#include <stdio.h>

int main(void) {
    long long n, a = 2;
    if (scanf("%lld", &n) != 1) return 1;
    while (a * a <= n && n % a != 0) a++;
    if (a * a > n) a = 1;
    printf("%lld %lld\n", a, n / a);
    return 0;
}
