// Quadratic time: counts a run of one letter at once, but still grows every other palindrome.
#include <stdio.h>
#include <string.h>

static char word[200001];

int main(void) {
    scanf("%s", word);
    int n = strlen(word);
    long long count = 0;
    for (int start = 0, end = 0; start < n; start = end) {
        while (word[end] == word[start]) end++;
        long long run = end - start;
        count += run * (run + 1) / 2;
        for (int left = start - 1, right = end; left >= 0 && word[left] == word[right]; left--, right++) count++;
    }
    printf("%lld\n", count);
}
