#include <stdio.h>

int main(void) {
    int low = 1, high;
    char reply;
    if (scanf("%d", &high) != 1) return 1;
    while (low <= high) {
        int guess = (low + high) / 2;
        printf("%d\n", guess);
        fflush(stdout);
        if (scanf(" %c", &reply) != 1 || reply == '=') break;
        if (reply == '<') high = guess - 1;
        else low = guess + 1;
    }
    return 0;
}
