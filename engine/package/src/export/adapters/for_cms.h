/* Lets CMS call a program that follows testlib. That runs as a child, and this gives its verdict. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

__attribute__((constructor(101))) static void hardcase_adapt(int count, char **words) {
    static char said[1 << 12], rest[1 << 12];
    int ends[2], status, length = 0, more, is_checker = JOB[0] == 'c';
    double share = 0;
    if (count < 3 + is_checker || pipe(ends)) _exit(1);
    if (!fork()) {
        if (is_checker) {
            char *answer = words[2];
            words[2] = words[3], words[3] = answer;
            dup2(ends[1], 1);
        } else {
            /* The solution opens its input first. */
            signal(SIGPIPE, SIG_IGN);
            dup2(open(words[2], O_WRONLY), 1);
            dup2(open(words[1], O_RDONLY), 0);
            words[1] = (char *)"input.txt", words[2] = (char *)"/dev/null";
        }
        dup2(ends[1], 2);
        return;
    }
    close(ends[1]);
    while ((more = read(ends[0], said + length, sizeof said - 1 - length)) > 0) length += more;
    while (read(ends[0], rest, sizeof rest) > 0) {}
    if (wait(&status) < 0 || !WIFEXITED(status)) _exit(1);
    status = WEXITSTATUS(status);
    if (sscanf(said, "partially correct (%lf", &share) == 1) share /= 100;
    else if (status == 7 && sscanf(said, "points %lf", &share) != 1) _exit(1);
    else if (status == 0) share = 1;
    else if (status != 7 && status != 1 && status != 2 && status != 4 && status != 8) _exit(1);
    printf("%g\n", share > 1 ? 1 : share);
    fprintf(stderr, "translate:%s\n", share >= 1 ? "success" : share > 0 ? "partial" : "wrong");
    fflush(NULL);
    _exit(0);
}
/* The program itself. */
