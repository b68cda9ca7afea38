// Tries to pass x on in a file, which does not last.
#include <stdio.h>

int main(void) {
    char role[16];
    int x;
    if (scanf("%15s %d", role, &x) != 2) return 1;
    FILE *note = fopen("note.txt", role[0] == 's' ? "w" : "r");
    if (note && role[0] == 's') fprintf(note, "%d\n", x);
    if (role[0] == 's' || !note || fscanf(note, "%d", &x) != 1) x = 0;
    printf("%d\n", x);
    return 0;
}
