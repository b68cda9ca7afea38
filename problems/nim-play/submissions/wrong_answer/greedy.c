// Always takes the largest pile whole.
#include <stdio.h>

int piles[20];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &piles[i]);
    for (;;) {
        int chosen = 0;
        for (int i = 0; i < n; i++)
            if (piles[i] > piles[chosen]) chosen = i;
        int taken = piles[chosen];
        printf("%d %d\n", chosen + 1, taken);
        fflush(stdout);
        piles[chosen] -= taken;
        int left = 0, pile, amount;
        for (int i = 0; i < n; i++) left += piles[i];
        if (left == 0 || scanf("%d %d", &pile, &amount) != 2) break;
        piles[pile - 1] -= amount;
    }
    return 0;
}
