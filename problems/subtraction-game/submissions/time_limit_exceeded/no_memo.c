// Works out each value by recursion, and remembers none.
#include <stdio.h>
#include <unistd.h>

int k, amounts[100];

int grundy(int size) {
    char reached[128] = {0};
    for (int j = 0; j < k; j++)
        if (amounts[j] <= size) reached[grundy(size - amounts[j])] = 1;
    int value = 0;
    while (reached[value]) value++;
    return value;
}

int main(void) {
    alarm(30);  // So that it ends even where no limit is enforced.
    scanf("%d", &k);
    for (int j = 0; j < k; j++) scanf("%d", &amounts[j]);
    int n, pile, xor = 0;
    scanf("%d", &n);
    while (n--) {
        scanf("%d", &pile);
        xor ^= grundy(pile);
    }
    puts(xor != 0 ? "Yes" : "No");
    return 0;
}
