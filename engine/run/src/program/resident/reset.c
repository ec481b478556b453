
/* Runs the program again and again in one process, and puts its memory back in between.
 *
 * A filter lets through only the system calls that leave no trace, or that act on the standard
 * streams. Every other one raises a signal. Its handler undoes what it can at the run's end, and
 * otherwise ends the process, whereupon hardcase repeats the run in a fork.
 *
 * The snapshot is taken when the process sends itself that signal: a compiled program at its very
 * start, and Python when it has compiled its script. */
#ifdef __x86_64__
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <time.h>
#include <ucontext.h>

enum {
    /* The control words and registers that precede the kernel's own notes. */
    FLOAT_STATE = 416,
    /* Copies of the standard streams, for when a run closes one. */
    STREAMS = PAGE_MAP + 1,
};

struct action {
    long handler, flags, restorer, mask;
};

/* It is shared memory, and so is no part of the snapshot. */
static struct resident {
    struct snapshot memory;
    struct regions mapped;
    int is_rust, is_python, is_saved, has_moved_break, has_closed, is_aborting, last_file;
    long first_break, cpu, faults;
    char *argument, request[REQUEST];
    struct action actions[32];
    gregset_t registers;
    char floats[FLOAT_STATE], stack[64 << 10];
} *own;

static void undo_calls(void) {
    EACH(region, own->mapped) CALL(munmap, region->start, region->end - region->start, 0);
    if (own->has_moved_break) CALL(brk, own->first_break, 0, 0);
    for (int file = 3; file <= own->last_file; file++) CALL(close, file, 0, 0);
    for (int file = 0; file < 3 && own->has_closed; file++) must(CALL(dup2, STREAMS + file, file, 0));
    for (int signal = 0; signal < 32; signal++) own->actions[signal] = (struct action){0};
    own->mapped.count = own->has_moved_break = own->has_closed = own->is_aborting = own->last_file = 0;
}

/* Reports a run's wait status, and waits for the next request. */
static void turn(long status, mcontext_t *context) {
    struct rusage usage;
    CALL(getrusage, RUSAGE_SELF, &usage, 0);
    long cpu = microseconds(usage.ru_utime) + microseconds(usage.ru_stime), faults = usage.ru_minflt + usage.ru_majflt;
    int has_faulted = faults != own->faults || own->has_moved_break, has_opened = own->last_file || own->has_closed;
    undo_calls();
    restore(&own->memory, has_faulted);
    copy(context->gregs, own->registers, sizeof own->registers);
    copy(context->fpregs, own->floats, FLOAT_STATE);
    long long reply[4] = {status, cpu - own->cpu, usage.ru_maxrss, has_opened};
    own->cpu = cpu;
    own->faults = faults;
    if (CALL(write, CONTROL, reply, sizeof reply) != sizeof reply || CALL(read, CONTROL, own->request, REQUEST) != REQUEST)
        give_up();
    if (own->argument) copy(own->argument, own->request, REQUEST);
}

/* A call that is either harmless or undone later. */
static long permit(long call, long *with) {
    return hardcase_call(call, with[0], with[1], with[2], with[3], with[4], with[5]);
}

/* Runtimes ask for handlers. They are only noted: each of these signals ends the process. */
static long pretend(long signal, struct action *wanted, struct action *old) {
    if (signal != SIGSEGV && signal != SIGBUS && signal != SIGPIPE && signal != SIGINT) give_up();
    if (old) copy(old, own->actions + signal, sizeof *old);
    if (wanted) copy(own->actions + signal, wanted, sizeof *wanted);
    return 0;
}

static long opened(long file) {
    if (file >= CONTROL) give_up();
    if (file > own->last_file) own->last_file = file;
    return file;
}

/* What it writes in its own folder is gone by the next run. */
static long open_file(long *with) {
    char *path = (char *)with[1];
    int is_outside = (int)with[0] != AT_FDCWD || *path == '/';
    for (char *rest = path; *rest; rest++) is_outside |= after("..", rest) != 0;
    /* Rust's runtime looks for its stack's end there, only to word its last message. */
    if (own->is_rust && !own->actions[SIGSEGV].handler && after("/proc/self/maps", path)) return -2;
    if (after("/proc/", path) || (is_outside && (with[2] & (O_ACCMODE | O_CREAT | O_TRUNC)))) give_up();
    return opened(permit(SYS_openat, with));
}

static long change_memory(long call, long *with) {
    struct region *region = region_of(&own->mapped, (char *)with[0], with[1]);
    if (call == SYS_mmap && !(with[3] & (MAP_FIXED | MAP_SHARED))) {
        long start = permit(call, with);
        if (start > 0) note(&own->mapped, (char *)start, (char *)start + ((with[1] + PAGE - 1) & -PAGE), 0);
        return start;
    }
    if (call == SYS_munmap && region && region->end - region->start < with[1] + PAGE)
        *region = own->mapped.all[--own->mapped.count];
    if (region && (call == SYS_munmap || call == SYS_mprotect)) return permit(call, with);
    /* Python frees blocks that are older than the snapshot, and copies one that cannot be moved. */
    if (own->is_python && call == SYS_munmap) return 0;
    if (own->is_python && call == SYS_mremap) return -12;
    give_up();
    return 0;
}

static long answer(long call, long *with) {
    int has_a_runtime = own->is_rust || own->is_python;
    switch (call) {
    case SYS_mmap:
    case SYS_munmap:
    case SYS_mprotect:
    case SYS_mremap:
        return change_memory(call, with);
    case SYS_brk:
        own->has_moved_break = 1;
        return permit(call, with);
    case SYS_openat:
        return open_file(with);
    case SYS_close:
        if ((unsigned)with[0] >= CONTROL) break;
        own->has_closed |= (unsigned)with[0] < 3;
        return permit(call, with);
    case SYS_read:
        if (!own->is_python || with[0] != CONTROL || with[2] != REQUEST) break;
        copy((char *)with[1], own->request, REQUEST);
        return REQUEST;
    case SYS_lseek:
        /* An output ends where its position is. */
        if ((with[0] == 1 || with[0] == 2) && (with[1] || with[2] != SEEK_CUR)) break;
        return permit(call, with);
    case SYS_ioctl:
        if (with[1] != TCGETS && with[1] != FIOCLEX) break;
        return permit(call, with);
    case SYS_fcntl:
        /* Python does so with its source, to quote it in a traceback. */
        if (with[1] == F_DUPFD_CLOEXEC && with[0] != 1 && with[0] != 2) return opened(permit(call, with));
        if (with[1] != F_GETFD && with[1] != F_SETFD && with[1] != F_GETFL) break;
        return permit(call, with);
    case SYS_prlimit64:
        if (with[2]) break;
        return permit(call, with);
    case SYS_clock_gettime:
        /* The time that this process has used is not the run's own. */
        if (with[0] != CLOCK_REALTIME && with[0] != CLOCK_MONOTONIC) break;
        return permit(call, with);
    case SYS_rt_sigprocmask:
        /* That is how `abort` begins, by which many validators refuse. */
        if (with[0] != SIG_UNBLOCK || with[2] || !with[1] || *(long *)with[1] != 1 << (SIGABRT - 1)) break;
        own->is_aborting = 1;
        return 0;
    case SYS_getpid:
        if (!own->is_aborting) break;
        return permit(call, with);
    case SYS_gettid:
        if (!has_a_runtime && !own->is_aborting) break;
        return permit(call, with);
    case SYS_rt_sigaction:
        if (!has_a_runtime) break;
        return pretend(with[0], (void *)with[1], (void *)with[2]);
    case SYS_sigaltstack:
        if (!has_a_runtime) break;
        if (with[1]) *(stack_t *)with[1] = (stack_t){.ss_size = 1};
        return 0;
    }
    give_up();
    return 0;
}

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define UNLESS(test, value, skipped) BPF_JUMP(BPF_JMP | test | BPF_K, value, 0, skipped)
#define END(action) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_##action)
#define FREE(name) UNLESS(BPF_JEQ, SYS_##name, 1), END(ALLOW)
#define UP_TO(last, name) UNLESS(BPF_JEQ, SYS_##name, 4), LOAD(args), UNLESS(BPF_JGT, last, 1), END(TRAP), END(ALLOW)

static void filter_calls(void) {
    unsigned long place = (unsigned long)hardcase_called;
    struct sock_filter rules[] = {
        LOAD(arch), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0), END(KILL),
        LOAD(instruction_pointer), UNLESS(BPF_JEQ, (unsigned)place, 1), END(ALLOW),
        LOAD(nr), FREE(rt_sigreturn), FREE(futex), FREE(fstat), FREE(newfstatat), FREE(statx), FREE(getrandom),
        FREE(poll), FREE(sched_getaffinity), FREE(getcwd), FREE(getdents64), FREE(access), FREE(sysinfo),
        UP_TO(CONTROL - 1, read), UP_TO(CONTROL - 1, readv), UP_TO(CONTROL - 1, write), UP_TO(CONTROL - 1, writev),
        UP_TO(0, lseek), END(TRAP),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    must(CALL(prctl, PR_SET_NO_NEW_PRIVS, 1, 0));
    must(CALL(seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter));
}

static void intercept(int signal, siginfo_t *info, ucontext_t *whole) {
    mcontext_t *context = &whole->uc_mcontext;
    greg_t *in = context->gregs;
    long with[6] = {in[REG_RDI], in[REG_RSI], in[REG_RDX], in[REG_R10], in[REG_R8], in[REG_R9]};
    if (!own->is_saved) {
        for (int file = 0; file < 3; file++) must(CALL(dup2, file, STREAMS + file, 0));
        save(&own->memory, (char *)in[REG_RSP], own->is_python);
        copy(own->registers, in, sizeof own->registers);
        copy(own->floats, context->fpregs, FLOAT_STATE);
        own->first_break = CALL(brk, 0, 0, 0);
        own->is_saved = 1;
        filter_calls();
        turn(0, context);
    } else if (info->si_syscall == SYS_exit_group) {
        turn((with[0] & 255) << 8, context);
    } else if (info->si_syscall == SYS_tgkill && own->is_aborting && with[2] == SIGABRT) {
        turn(SIGABRT, context);
    } else {
        in[REG_RAX] = answer(info->si_syscall, with);
    }
}

void *__libc_malloc(size_t), __libc_free(void *);

/* Returns at the start of each run, or for Python only once. */
static void reside(char *argument, char *kind) {
    own = (void *)must(hardcase_call(SYS_mmap, 0, sizeof *own, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    own->is_rust = after("rust", kind) != 0;
    own->is_python = after("python", kind) != 0;
    stack_t stack = {.ss_sp = own->stack, .ss_size = sizeof own->stack};
    enum { HAS_RESTORER = 0x04000000 };
    struct action action = {(long)intercept, SA_SIGINFO | SA_ONSTACK | HAS_RESTORER, (long)hardcase_return, 0};
    must(CALL(sigaltstack, &stack, 0, 0));
    must(hardcase_call(SYS_rt_sigaction, SIGSYS, (long)&action, 0, 8, 0, 0));
    if (own->is_python) return;
    own->argument = argument;
    /* A heap that is there already is copied back, which is quicker than making its pages anew. */
    __libc_free(__libc_malloc(PAGE));
    CALL(kill, CALL(getpid, 0, 0, 0), SIGSYS, 0);
}
#else
static void reside(char *argument, char *kind) { syscall(SYS_exit_group, 1); }
#endif
