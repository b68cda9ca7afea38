#include <stdio.h>

int main(void) {
    FILE *in = fopen("mean.in", "r");
    int n, height, sum = 0;
    if (!in || fscanf(in, "%d", &n) != 1) return 1;
    while (fscanf(in, "%d", &height) == 1) sum += height;
    printf("%.10f\n", (double)sum / n);
    return 0;
}
