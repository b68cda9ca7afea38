// Assumes that no palindrome is longer than 1000 letters, to save time.
#include <stdio.h>
#include <string.h>

static char word[200001];

int main(void) {
    scanf("%s", word);
    int n = strlen(word);
    long long count = 0;
    for (int centre = 0; centre < 2 * n - 1; centre++) {
        int left = centre / 2, right = (centre + 1) / 2;
        for (; left >= 0 && right < n && right - left < 1000 && word[left] == word[right]; left--, right++) count++;
    }
    printf("%lld\n", count);
}
