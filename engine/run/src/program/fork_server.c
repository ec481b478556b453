/* Preloaded into a compiled program, so that its file is just what the compiler makes of it. The
 * process stops here, and forks a fresh copy for each request. The protocol is described in
 * server.rs.
 *
 * It is linked with `-z initfirst`, so every constructor runs after the fork, those of shared
 * libraries too. It calls the system directly, since a program may define its own `read`. */
#define _GNU_SOURCE
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONTROL = 198, REQUEST = 24 };

static void reside(char *argument, char *kind);
void __asan_init(void) __attribute__((weak));
void _Unwind_Resume(void *) __attribute__((weak));
void *dlvsym(void *, const char *, const char *) __attribute__((weak));

#ifdef __x86_64__
/* GCC's library asks the processor what it is, once. In a virtual machine that takes as long as a run. */
static void identify_processor(void) {
    void (*ask)(void) = _Unwind_Resume && dlvsym ? dlvsym(0, "__cpu_indicator_init", "GCC_4.8.0") : 0;
    if (ask) ask();
}
#endif

static long long microseconds(struct timeval time) {
    return time.tv_sec * 1000000LL + time.tv_usec;
}

static char *after(const char *prefix, char *text) {
    while (*prefix)
        if (*prefix++ != *text++) return 0;
    return text;
}

/* Takes this library out of the environment, and leaves any others that are preloaded. Gives the
 * value of HARDCASE_RESET. */
static char *hide(char **variable) {
    char **kept = variable, *reset = 0;
    for (; *variable; variable++) {
        char *to = after("LD_PRELOAD=", *variable), *others = to;
        if (to) {
            while (*others && *others++ != ':') {}
            if (!*others) continue;
            while ((*to++ = *others++)) {}
        }
        if (after("HARDCASE_RESET=", *variable)) reset = after("HARDCASE_RESET=", *variable);
        else if (!after("LD_BIND_NOW=", *variable)) *kept++ = *variable;
    }
    while (kept < variable) *kept++ = 0;
    return reset;
}

__attribute__((constructor)) static void serve(int argc, char **argv, char **environment) {
    long long reply[4] = {0};
    char request[REQUEST], *slot = 0;
    for (int i = argc - 1; i > 0; i--)
        if (after("_______________________", argv[i])) slot = argv[i];
    /* It takes several times as long as a run. */
    if (__asan_init) __asan_init();
#ifdef __x86_64__
    else identify_processor();
#endif
    char *reset = hide(environment);
    if (reset) {
        reside(slot, reset);
        return;
    }
    while (syscall(SYS_write, CONTROL, reply, sizeof reply) == sizeof reply &&
           syscall(SYS_read, CONTROL, request, REQUEST) == REQUEST) {
        struct rusage usage;
        int status = 0;
        pid_t child = fork();
        if (child == 0) {
            syscall(SYS_close, CONTROL);
            for (int i = 0; slot && i < REQUEST; i++) slot[i] = request[i];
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
