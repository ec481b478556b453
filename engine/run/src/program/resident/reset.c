
/* Runs the program again and again in one process, and puts its memory back in between.
 *
 * A filter lets through only the system calls that leave no trace, or that act on the standard
 * streams. Every other one raises a signal. Its handler undoes what it can at the run's end, and
 * otherwise ends the process, whereupon hardcase repeats the run in a fork. The handler never calls the C
 * library, whose state is the program's. */
#ifdef __x86_64__
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <ucontext.h>

enum {
    PAGE = 4096,
    /* More zeros than this are dropped, not copied. */
    MOST_ZEROS = 192 << 10,
    MOST_SAVED = 2 << 20,
    /* What the loader left on the stack is as a fork would find it. */
    STACK_SAVED = 16 << 10,
    MOST_REGIONS = 64,
    /* The control words and registers that precede the kernel's own notes. */
    FLOAT_STATE = 416,
    TAKE_SNAPSHOT = 0x7777,
};

struct region {
    char *start, *end;
};

struct action {
    long handler, flags, restorer, mask;
};

/* It is shared memory, and so is no part of the snapshot. */
static struct resident {
    struct region copied[MOST_REGIONS], dropped[MOST_REGIONS], mapped[MOST_REGIONS];
    int copies, drops, maps, is_rust, is_saved;
    long first_break, cpu;
    char *argument;
    struct action actions[32];
    gregset_t registers;
    char was_blank[MOST_SAVED / PAGE];
    char floats[FLOAT_STATE], text[64 << 10], stack[64 << 10];
    _Alignas(PAGE) char saved[MOST_SAVED];
} *own;

/* The filter knows these calls by the place that they come from. */
__attribute__((visibility("hidden"))) long hardcase_call(long, long, long, long, long, long, long);
__attribute__((visibility("hidden"))) extern char hardcase_called[], hardcase_return[];
__asm__(".pushsection .text\n"
        "hardcase_call: mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx\n"
        "mov %r8, %r10; mov %r9, %r8; mov 8(%rsp), %r9; syscall\n"
        "hardcase_called: ret\n"
        "hardcase_return: mov $15, %eax; syscall\n"
        ".popsection\n");
#define CALL(name, a, b, c) hardcase_call(SYS_##name, (long)(a), (long)(b), (long)(c), 0, 0, 0)

static void copy(void *to, const void *from, long bytes) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(bytes) : : "memory");
}

static int is_blank(const char *page) {
    typedef long pair __attribute__((vector_size(16), may_alias));
    for (const pair *at = (const pair *)page; at < (const pair *)(page + PAGE); at += 8) {
        pair any = (at[0] | at[1]) | (at[2] | at[3]) | (at[4] | at[5]) | (at[6] | at[7]);
        if (any[0] | any[1]) return 0;
    }
    return 1;
}

static void blank(char *page) {
    long bytes = PAGE;
    __asm__ volatile("rep stosb" : "+D"(page), "+c"(bytes) : "a"(0) : "memory");
}

static void give_up(void) { CALL(exit_group, 1, 0, 0); }

static void note(struct region *all, int *count, char *start, char *end) {
    if (*count == MOST_REGIONS) give_up();
    if (start < end) all[(*count)++] = (struct region){start, end};
}

static char *address(char **text) {
    long value = 0;
    for (; **text != '-' && **text != ' '; ++*text) value = value * 16 + (**text & 15) + (**text >> 6) * 9;
    ++*text;
    return (char *)value;
}

/* Where the pages end that something has been written to. */
static char *end_of_use(char *start, char *end) {
    unsigned char is_there[PAGE];
    char *used = start;
    for (char *from = start; from < end; from += PAGE * PAGE) {
        long pages = (end - from) / PAGE < PAGE ? (end - from) / PAGE : PAGE;
        if (CALL(mincore, from, pages * PAGE, is_there) < 0) give_up();
        for (long page = 0; page < pages; page++)
            if (is_there[page] & 1) used = from + (page + 1) * PAGE;
    }
    return used;
}

static void survey(char *stack) {
    long file = CALL(open, "/proc/self/maps", 0, 0), length = 0, more, limit[2];
    while ((more = CALL(read, file, own->text + length, sizeof own->text - 1 - length)) > 0) length += more;
    if (CALL(close, file, 0, 0) < 0 || length == sizeof own->text - 1) give_up();
    CALL(getrlimit, RLIMIT_STACK, limit, 0);
    char *before = 0;
    for (char *line = own->text; *line; line++) {
        char *start = address(&line), *end = address(&line);
        int is_data = line[1] == 'w' && line[3] == 'p', is_zeros = 0;
        for (; *line != '\n'; line++) is_zeros |= after(" 00:00 0 ", line) != 0;
        if (start <= stack && stack < end) {
            char *kept = (char *)((long)(stack - STACK_SAVED) & -PAGE);
            note(own->dropped, &own->drops, end - before > limit[0] ? end - limit[0] : before, kept);
            note(own->copied, &own->copies, kept, end);
        } else if (is_data) {
            char *used = is_zeros && end - start > MOST_ZEROS ? end_of_use(start, end) : end;
            note(own->copied, &own->copies, start, used);
            note(own->dropped, &own->drops, used, end);
        }
        before = end;
    }
}

static void save(mcontext_t *context) {
    survey((char *)context->gregs[REG_RSP]);
    long number = 0;
    for (struct region *region = own->copied; region < own->copied + own->copies; region++)
        for (char *page = region->start; page < region->end; page += PAGE, number++) {
            if (number == MOST_SAVED / PAGE) give_up();
            if (!(own->was_blank[number] = is_blank(page))) copy(own->saved + number * PAGE, page, PAGE);
        }
    copy(own->registers, context->gregs, sizeof own->registers);
    copy(own->floats, context->fpregs, FLOAT_STATE);
    own->first_break = CALL(brk, 0, 0, 0);
    own->is_saved = 1;
}

static void restore(mcontext_t *context) {
    for (struct region *region = own->mapped + own->maps; region-- > own->mapped;)
        CALL(munmap, region->start, region->end - region->start, 0);
    own->maps = 0;
    CALL(brk, own->first_break, 0, 0);
    for (struct region *region = own->dropped; region < own->dropped + own->drops; region++)
        CALL(madvise, region->start, region->end - region->start, MADV_DONTNEED);
    /* Pages that nothing has written to are all one page, so looking at them fills no cache. */
    long number = 0;
    for (struct region *region = own->copied; region < own->copied + own->copies; region++)
        for (char *page = region->start; page < region->end; page += PAGE, number++)
            if (!own->was_blank[number]) copy(page, own->saved + number * PAGE, PAGE);
            else if (!is_blank(page)) blank(page);
    for (int signal = 0; signal < 32; signal++) own->actions[signal] = (struct action){0};
    copy(context->gregs, own->registers, sizeof own->registers);
    copy(context->fpregs, own->floats, FLOAT_STATE);
}

/* Reports a run, and waits for the next request. */
static void turn(long code, char *request) {
    struct rusage usage;
    CALL(getrusage, RUSAGE_SELF, &usage, 0);
    long cpu = microseconds(usage.ru_utime) + microseconds(usage.ru_stime);
    long long reply[4] = {(code & 255) << 8, cpu - own->cpu, usage.ru_maxrss, 0};
    own->cpu = cpu;
    if (CALL(write, CONTROL, reply, sizeof reply) != sizeof reply || CALL(read, CONTROL, request, REQUEST) != REQUEST)
        give_up();
}

static struct region *mapping_of(char *start, long bytes) {
    for (struct region *region = own->mapped; region < own->mapped + own->maps; region++)
        if (region->start <= start && start + bytes <= region->end) return region;
    give_up();
    return 0;
}

/* A call that is either harmless or undone later. */
static long permit(long call, long *with) {
    long result = hardcase_call(call, with[0], with[1], with[2], with[3], with[4], with[5]);
    if (call == SYS_mmap && result > 0)
        note(own->mapped, &own->maps, (char *)result, (char *)result + ((with[1] + PAGE - 1) & -PAGE));
    return result;
}

/* Rust's runtime asks for handlers. They are only noted: each of these signals ends the process. */
static long pretend(long signal, struct action *wanted, struct action *old) {
    if (signal != SIGSEGV && signal != SIGBUS && signal != SIGPIPE) give_up();
    if (old) copy(old, own->actions + signal, sizeof *old);
    if (wanted) copy(own->actions + signal, wanted, sizeof *wanted);
    return 0;
}

static long answer(long call, long *with) {
    struct region *region;
    switch (call) {
    case SYS_mmap:
        if ((with[3] & MAP_FIXED) || !(with[3] & MAP_PRIVATE) || (with[3] & MAP_SHARED)) break;
        return permit(call, with);
    case SYS_munmap:
        region = mapping_of((char *)with[0], with[1]);
        if (region->end - region->start < with[1] + PAGE) *region = own->mapped[--own->maps];
        return permit(call, with);
    case SYS_mprotect:
        mapping_of((char *)with[0], with[1]);
        return permit(call, with);
    case SYS_prlimit64:
        if (with[2]) break;
        return permit(call, with);
    case SYS_clock_gettime:
        /* The time that this process has used is not the run's own. */
        if (with[0] != CLOCK_REALTIME && with[0] != CLOCK_MONOTONIC) break;
        return permit(call, with);
    }
    if (own->is_rust && call == SYS_gettid) return permit(call, with);
    if (own->is_rust && call == SYS_rt_sigaction) return pretend(with[0], (void *)with[1], (void *)with[2]);
    if (own->is_rust && call == SYS_sigaltstack) {
        if (with[1]) *(stack_t *)with[1] = (stack_t){.ss_size = 1};
        return 0;
    }
    /* The runtime looks for its stack's end there, only to word its last message. */
    int is_starting = !own->actions[SIGSEGV].handler;
    if (own->is_rust && call == SYS_openat && is_starting && after("/proc/self/maps", (char *)with[1])) return -2;
    give_up();
    return 0;
}

static void intercept(int signal, siginfo_t *info, ucontext_t *whole) {
    mcontext_t *context = &whole->uc_mcontext;
    greg_t *in = context->gregs;
    long with[6] = {in[REG_RDI], in[REG_RSI], in[REG_RDX], in[REG_R10], in[REG_R8], in[REG_R9]};
    if (own->is_saved && info->si_syscall != SYS_exit_group) {
        in[REG_RAX] = answer(info->si_syscall, with);
        return;
    }
    char request[REQUEST];
    if (own->is_saved) restore(context);
    else save(context);
    turn(with[0], request);
    if (own->argument) copy(own->argument, request, REQUEST);
}

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define UNLESS(test, value, skipped) BPF_JUMP(BPF_JMP | test | BPF_K, value, 0, skipped)
#define END(action) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_##action)
#define FREE(name) UNLESS(BPF_JEQ, SYS_##name, 1), END(ALLOW)
#define UP_TO(last, name) UNLESS(BPF_JEQ, SYS_##name, 4), LOAD(args), UNLESS(BPF_JGT, last, 1), END(TRAP), END(ALLOW)

void *__libc_malloc(size_t), __libc_free(void *);

/* Returns at the start of each run. */
static void reside(char *argument, int is_rust) {
    /* A heap that is there already is copied back, which is quicker than making its pages anew. */
    __libc_free(__libc_malloc(PAGE));
    long room = hardcase_call(SYS_mmap, 0, sizeof *own, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (room < 0) give_up();
    own = (struct resident *)room;
    own->argument = argument;
    own->is_rust = is_rust;
    unsigned long place = (unsigned long)hardcase_called;
    struct sock_filter rules[] = {
        LOAD(arch), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0), END(KILL),
        LOAD(instruction_pointer), UNLESS(BPF_JEQ, (unsigned)place, 1), END(ALLOW),
        LOAD(nr), FREE(rt_sigreturn), FREE(brk), FREE(futex), FREE(fstat), FREE(newfstatat), FREE(statx),
        FREE(getrandom), FREE(poll), FREE(sched_getaffinity),
        UP_TO(0, read), UP_TO(0, readv), UP_TO(0, lseek), UP_TO(2, write), UP_TO(2, writev),
        END(TRAP),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    stack_t stack = {.ss_sp = own->stack, .ss_size = sizeof own->stack};
    enum { HAS_RESTORER = 0x04000000 };
    struct action action = {(long)intercept, SA_SIGINFO | SA_ONSTACK | HAS_RESTORER, (long)hardcase_return, 0};
    if (CALL(sigaltstack, &stack, 0, 0) < 0 || hardcase_call(SYS_rt_sigaction, SIGSYS, (long)&action, 0, 8, 0, 0) < 0 ||
        CALL(prctl, PR_SET_NO_NEW_PRIVS, 1, 0) < 0 ||
        CALL(seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter) < 0)
        give_up();
    long call = TAKE_SNAPSHOT;
    __asm__ volatile("syscall" : "+a"(call) : "D"(0) : "rcx", "r11", "memory");
}
#else
static void reside(char *argument, int is_rust) { syscall(SYS_exit_group, 1); }
#endif
