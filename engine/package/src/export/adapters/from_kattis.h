/* Lets a judge that follows testlib call a program that follows Kattis. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __cplusplus
#include <cstdlib>
#endif

static const char hardcase_job[] = JOB;
/* A group's name and its arguments, each row ended by 0. The first is for any other input. */
static const char *hardcase_rows[] = {ROWS 0};

static int hardcase_code(int code) {
    char text[200];
    const char *scores[] = {"score_multiplier.txt", "score.txt", "judgemessage.txt"};
    int place, has_score = 0;
    if (hardcase_job[0] == 'v') return code == 42 || (code == 0 && strchr(hardcase_job, ' ')) ? 0 : 3;
    fflush(NULL);
    for (place = code == 42 ? 0 : 2; place < 3; place++) {
        FILE *file = fopen(scores[place], "r");
        if (!file) continue;
        if (fgets(text, sizeof text, file)) {
            const char *start = place < 2 ? "points " : code == 42 ? "ok " : "wrong answer ";
            fprintf(stderr, "%s%s\n", start, text);
            has_score |= place < 2;
        }
        fclose(file);
        remove(scores[place]);
    }
    return code == 42 ? 7 * has_score : code == 43 ? 1 : 3;
}

#define exit(code) exit(hardcase_code(code))
#define _exit(code) _exit(hardcase_code(code))
#define _Exit(code) _Exit(hardcase_code(code))
#define main hardcase_main
/* The program itself. */
#undef main

int main(int count, char **given) {
    const char *words[sizeof hardcase_rows / sizeof *hardcase_rows + 4] = {0}, **row, **own = hardcase_rows;
    int length = 0, place;
    words[length++] = given[0];
    if (hardcase_job[0] != 'v') {
        if (count < 3 || (hardcase_job[0] == 'c' && !freopen(given[2], "r", stdin))) return 3;
        words[length++] = given[1];
        words[length++] = given[count > 3 ? 3 : 1];
        words[length++] = "./";
    }
    for (row = hardcase_rows; *row; row++) {
        for (place = 2; place < count; place++)
            if (!strcmp(given[place - 1], "--group") && !strcmp(given[place], *row)) own = row;
        while (*row) row++;
    }
    while (*++own) words[length++] = *own;
    return hardcase_code(((int (*)(int, char **))hardcase_main)(length, (char **)words));
}
