// Accepts any winning move, or "No" when there is none.
// Called as testlib checkers are: checker INPUT OUTPUT ANSWER.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ACCEPTED = 0, WRONG = 1, JURY_FAULT = 3 };

static int n, piles[100000], total_xor;

static int blank(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// Returns the word's length, 0 at the end of the file. A long word is cut, and stays too long.
static int read_word(FILE *file, char word[static 12]) {
    int c, length = 0;
    while (blank(c = getc(file))) {}
    for (; c != EOF && !blank(c); c = getc(file))
        if (length < 11) word[length++] = c == '\0' ? '?' : (char)c;
    word[length] = '\0';
    return length;
}

// The value of a positive number without a sign or leading zeros; 0 for any other word.
static long long positive(const char *word) {
    if (word[0] == '0' || strspn(word, "0123456789") != strlen(word)) return 0;
    return atoll(word);
}

// Why the reply in `file` is wrong, or NULL if it is right.
static const char *fault(FILE *file) {
    char word[12];
    if (!read_word(file, word)) return "the output is empty";
    if (strlen(word) == 2 && strchr("Nn", word[0]) && strchr("Oo", word[1])) {
        if (total_xor != 0) return "says No, but there is a winning move";
    } else {
        long long pile = positive(word);
        if (pile < 1 || pile > n) return "expected No, or a pile from 1 to n";
        read_word(file, word);
        long long amount = positive(word);
        int size = piles[pile - 1];
        if (amount < 1 || amount > size) return "expected an amount from 1 to the size of the pile";
        if ((total_xor ^ size ^ (size - amount)) != 0) return "the opponent can win after this move";
    }
    return read_word(file, word) ? "there is more after the answer" : NULL;
}

static int finish(int status, const char *prefix, const char *message) {
    fprintf(stderr, "%s %s\n", prefix, message);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 4) return finish(JURY_FAULT, "FAIL", "usage: checker INPUT OUTPUT ANSWER");
    FILE *input = fopen(argv[1], "rb"), *output = fopen(argv[2], "rb"), *answer = fopen(argv[3], "rb");
    if (!input || !output || !answer) return finish(JURY_FAULT, "FAIL", "cannot open a file");

    if (fscanf(input, "%d", &n) != 1 || n < 1 || n > 100000)
        return finish(JURY_FAULT, "FAIL", "cannot read n");
    for (int i = 0; i < n; i++) {
        if (fscanf(input, "%d", &piles[i]) != 1) return finish(JURY_FAULT, "FAIL", "cannot read a pile");
        total_xor ^= piles[i];
    }

    const char *why = fault(answer);
    if (why) return finish(JURY_FAULT, "FAIL in the jury's answer:", why);
    why = fault(output);
    if (why) return finish(WRONG, "wrong answer", why);
    return finish(ACCEPTED, "ok", total_xor != 0 ? "a winning move" : "no move wins");
}
