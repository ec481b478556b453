// Solves `sums`, and adds each input to the file that the macro INPUT_LOG names.
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    static char input[4096];
    fread(input, 1, sizeof input - 1, stdin);
    FILE *log = fopen(INPUT_LOG, "a");
    fprintf(log, "%s\n", input);
    fclose(log);
    char *rest;
    long sum = 0;
    for (long n = strtol(input, &rest, 10); n > 0; n--) sum += strtol(rest, &rest, 10);
    printf("%ld\n", sum);
}
