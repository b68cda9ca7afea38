// An interactor that sends 100,000 numbers, and wants each back before the next.
#include <stdio.h>

int main(void) {
    for (int sent = 1, heard; sent <= 100000; sent++) {
        printf("%d\n", sent);
        fflush(stdout);
        if (scanf("%d", &heard) != 1 || heard != sent) return 1;
    }
    puts("0");
}
