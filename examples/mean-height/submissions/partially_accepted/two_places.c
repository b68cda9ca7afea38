#include <stdio.h>

int main(void) {
    FILE *in = fopen("mean.in", "r"), *out = fopen("mean.out", "w");
    int n, height, sum = 0;
    if (!in || !out || fscanf(in, "%d", &n) != 1) return 1;
    while (fscanf(in, "%d", &height) == 1) sum += height;
    fprintf(out, "%.2f\n", (double)sum / n);
    return 0;
}
