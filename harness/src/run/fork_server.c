/* Linked into compiled programs. When hardcase asks for it, the process stops here and forks a
 * fresh copy for each request. Otherwise it does nothing. The protocol is described in server.rs.
 *
 * It is linked first, so it runs before the program's own global constructors.
 *
 * It calls the system directly, since a program may well define its own `read` or `close`. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONTROL = 198, REQUEST = 24 };

static long long microseconds(struct timeval time) {
    return time.tv_sec * 1000000LL + time.tv_usec;
}

__attribute__((constructor)) static void serve(int argc, char **argv) {
    long long reply[4] = {0};
    char request[REQUEST];
    if (!getenv("HARDCASE_FORK_SERVER")) return;
    unsetenv("HARDCASE_FORK_SERVER");
    while (syscall(SYS_write, CONTROL, reply, sizeof reply) == sizeof reply &&
           syscall(SYS_read, CONTROL, request, REQUEST) == REQUEST) {
        struct rusage usage;
        int status = 0;
        pid_t child = fork();
        if (child == 0) {
            syscall(SYS_close, CONTROL);
            if (request[0] && argc > 1)
                for (int i = 0; i < REQUEST; i++) argv[1][i] = request[i];
            return;
        }
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, &usage) < 0) break;
        reply[0] = status;
        reply[1] = microseconds(usage.ru_utime) + microseconds(usage.ru_stime);
        reply[2] = usage.ru_maxrss;
        reply[3] = syscall(SYS_wait4, -1, 0, WNOHANG, 0) >= 0;
    }
    syscall(SYS_exit_group, 0);
}
