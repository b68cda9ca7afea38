// Missed case: palindromes of even length are not counted.
#include <stdio.h>
#include <string.h>

#define MAX_LEN 200000
static char word[MAX_LEN + 1], spaced[2 * MAX_LEN + 1];
static int radius[2 * MAX_LEN + 1];

int main(void) {
    scanf("%s", word);
    int n = 2 * strlen(word) + 1;
    for (int i = 0; i < n; i++) spaced[i] = i % 2 ? word[i / 2] : '#';
    long long count = 0;
    int centre = 0, reach = 0;
    for (int i = 0; i < n; i++) {
        int r = i < reach ? radius[2 * centre - i] : 0;
        if (i < reach && r > reach - i) r = reach - i;
        while (i - r > 0 && i + r + 1 < n && spaced[i - r - 1] == spaced[i + r + 1]) r++;
        radius[i] = r;
        if (i + r > reach) {
            centre = i;
            reach = i + r;
        }
        if (i % 2) count += (r + 1) / 2;
    }
    printf("%lld\n", count);
}
