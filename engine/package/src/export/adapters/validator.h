/* Lets a judge that follows testlib call a validator that follows Kattis. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __cplusplus
#include <cstdlib>
#endif

SETTINGS
/* A group's name and its arguments, each row ended by 0. The first is for any other input. */
static const char *hardcase_rows[] = {HARDCASE_ROWS 0};

static int hardcase_code(int code) { return code == 42 || (code == 0 && HARDCASE_ACCEPTS_WITH_0) ? 0 : 3; }

#define exit(code) exit(hardcase_code(code))
#define _exit(code) _exit(hardcase_code(code))
#define _Exit(code) _Exit(hardcase_code(code))
#define main hardcase_main
/* The program itself. */
/* The end of the program. */
#undef main
#undef int

int main(int count, char **given) {
    const char *words[sizeof hardcase_rows / sizeof *hardcase_rows + 1] = {0}, **row, **own = hardcase_rows;
    int length = 0, place;
    words[length++] = given[0];
    for (row = hardcase_rows; *row; row++) {
        for (place = 2; place < count; place++)
            if (!strcmp(given[place - 1], "--group") && !strcmp(given[place], *row)) own = row;
        while (*row) row++;
    }
    while (*++own) words[length++] = *own;
    return hardcase_code(((int (*)(int, char **))hardcase_main)(length, (char **)words));
}
