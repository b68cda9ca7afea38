// Plays well, but does not flush, so it and the jury wait for each other.
#include <stdio.h>
#include <unistd.h>

int piles[20];

int main(void) {
    alarm(30);  // So that it ends even where no limit is enforced.
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &piles[i]);
    for (;;) {
        int xor = 0, chosen = 0;
        for (int i = 0; i < n; i++) xor ^= piles[i];
        for (int i = 0; i < n; i++)
            if ((piles[i] ^ xor) < piles[i]) chosen = i;
        int taken = piles[chosen] - (piles[chosen] ^ xor);
        printf("%d %d\n", chosen + 1, taken);
        piles[chosen] -= taken;
        int left = 0, pile, amount;
        for (int i = 0; i < n; i++) left += piles[i];
        if (left == 0 || scanf("%d %d", &pile, &amount) != 2) break;
        piles[pile - 1] -= amount;
    }
    return 0;
}
