// Reads the jury's amount as the stones that stay in the pile.
#include <stdio.h>

int piles[20];

int main(void) {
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
        fflush(stdout);
        piles[chosen] -= taken;
        int left = 0, pile, amount;
        for (int i = 0; i < n; i++) left += piles[i];
        if (left == 0 || scanf("%d %d", &pile, &amount) != 2) break;
        piles[pile - 1] = amount;
    }
    return 0;
}
