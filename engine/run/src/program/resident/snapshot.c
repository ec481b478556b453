
/* Saves a process's memory, and puts it back. It is called from a signal handler, and never calls
 * the C library, whose state is the program's.
 *
 * A small snapshot is copied back whole. A large one, such as an interpreter's, is mapped over the
 * memory that it came from, so the kernel shows which pages have been written to. */
#ifdef __x86_64__
#include <fcntl.h>
#include <sys/mman.h>

enum {
    PAGE = 4096,
    /* More zeros than this are dropped, not copied. */
    MOST_ZEROS = 192 << 10,
    FEW_PAGES = 512,
    MOST_PAGES = 12 << 10,
    /* What the loader left on the stack is as a fork would find it. */
    STACK_SAVED = 16 << 10,
    MOST_REGIONS = 256,
    /* One long run dirties pages that the others never touch. */
    RUNS_TO_FORGET = 512,
    PAGE_MAP = CONTROL + 1,
};

struct region {
    char *start, *end;
    int protection;
};

struct regions {
    struct region all[MOST_REGIONS];
    int count;
};

#define EACH(region, list) for (struct region *region = (list).all; region < (list).all + (list).count; region++)

struct snapshot {
    struct regions copied, dropped;
    char *saved;
    long pages, restores;
    char was_blank[MOST_PAGES], is_clean[MOST_PAGES];
    union {
        char text[128 << 10];
        unsigned long entries[MOST_PAGES];
    };
};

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

static void give_up(void) { CALL(exit_group, 1, 0, 0); }

static long must(long result) {
    if (result < 0) give_up();
    return result;
}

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

static void note(struct regions *list, char *start, char *end, int protection) {
    if (list->count == MOST_REGIONS) give_up();
    if (start < end) list->all[list->count++] = (struct region){start, end, protection};
}

static struct region *region_of(struct regions *list, char *start, long bytes) {
    EACH(region, *list) if (region->start <= start && start + bytes <= region->end) return region;
    return 0;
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
        must(CALL(mincore, from, pages * PAGE, is_there));
        for (long page = 0; page < pages; page++)
            if (is_there[page] & 1) used = from + (page + 1) * PAGE;
    }
    return used;
}

static void survey(struct snapshot *own, char *stack, int keeps_zeros) {
    long file = must(CALL(open, "/proc/self/maps", 0, 0)), length = 0, more, limit[2];
    while ((more = CALL(read, file, own->text + length, sizeof own->text - 1 - length)) > 0) length += more;
    CALL(close, file, 0, 0);
    if (length == sizeof own->text - 1) give_up();
    CALL(getrlimit, RLIMIT_STACK, limit, 0);
    char *before = 0;
    for (char *line = own->text; *line; line++) {
        char *start = address(&line), *end = address(&line);
        int is_data = line[1] == 'w' && line[3] == 'p', is_zeros = 0;
        int protection = PROT_READ | PROT_WRITE | (line[2] == 'x' ? PROT_EXEC : 0);
        for (; *line != '\n'; line++) is_zeros |= after(" 00:00 0 ", line) != 0;
        if (start <= stack && stack < end) {
            char *kept = (char *)((long)(stack - STACK_SAVED) & -PAGE);
            note(&own->dropped, end - before > limit[0] ? end - limit[0] : before, kept, 0);
            /* It must go on growing, so nothing is mapped over it. */
            note(&own->copied, kept, end, 0);
        } else if (is_data) {
            int is_sparse = is_zeros && end - start > (keeps_zeros ? 32 * MOST_ZEROS : MOST_ZEROS);
            char *used = is_sparse ? end_of_use(start, end) : end;
            note(&own->copied, start, used, protection);
            note(&own->dropped, used, end, 0);
        }
        before = end;
    }
}

/* With `keeps_zeros`, unused memory is saved too, as suits a heap that each run will use. */
static void save(struct snapshot *own, char *stack, int keeps_zeros) {
    survey(own, stack, keeps_zeros);
    EACH(region, own->copied) own->pages += (region->end - region->start) / PAGE;
    if (own->pages > MOST_PAGES) give_up();
    long file = must(CALL(memfd_create, "hardcase", 0, 0)), number = 0;
    must(CALL(ftruncate, file, own->pages * PAGE, 0));
    own->saved = (char *)must(hardcase_call(SYS_mmap, 0, own->pages * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
    EACH(region, own->copied) {
        long first = number, bytes = region->end - region->start;
        for (char *page = region->start; page < region->end; page += PAGE, number++)
            if (!(own->was_blank[number] = is_blank(page))) copy(own->saved + number * PAGE, page, PAGE);
        if (own->pages > FEW_PAGES && region->protection)
            must(hardcase_call(SYS_mmap, (long)region->start, bytes, region->protection, MAP_PRIVATE | MAP_FIXED, file, first * PAGE));
    }
    CALL(close, file, 0, 0);
    if (own->pages > FEW_PAGES) {
        file = must(CALL(open, "/proc/self/pagemap", 0, 0));
        must(CALL(dup2, file, PAGE_MAP, 0));
        CALL(close, file, 0, 0);
    }
}

/* Makes every page of the saved file a clean one again. */
static void forget_writes(struct snapshot *own) {
    EACH(region, own->copied) {
        if (region->protection) CALL(madvise, region->start, region->end - region->start, MADV_DONTNEED);
        for (volatile char *page = region->start; page < region->end; page += PAGE) (void)*page;
    }
}

/* A page is clean while it is the saved file's own. A write replaces it by a copy. */
static void find_clean_pages(struct snapshot *own) {
    const unsigned long present_from_a_file = 1ul << 63 | 1ul << 61;
    long number = 0;
    EACH(region, own->copied) {
        long pages = (region->end - region->start) / PAGE, place = (long)region->start / PAGE;
        if (hardcase_call(SYS_pread64, PAGE_MAP, (long)own->entries, 8 * pages, 8 * place, 0, 0) != 8 * pages) give_up();
        for (long page = 0; page < pages; page++)
            own->is_clean[number++] = (own->entries[page] & present_from_a_file) == present_from_a_file;
    }
}

/* Without a page fault, a run has written only where earlier ones did. */
static void restore(struct snapshot *own, int has_faulted) {
    if (own->pages > FEW_PAGES) {
        int forgets = own->restores++ % RUNS_TO_FORGET == 0;
        if (forgets) forget_writes(own);
        if (forgets || has_faulted) find_clean_pages(own);
    }
    if (has_faulted) EACH(region, own->dropped) CALL(madvise, region->start, region->end - region->start, MADV_DONTNEED);
    /* Pages that nothing has written to are all one page, so looking at them fills no cache. */
    long number = 0;
    EACH(region, own->copied)
        for (char *page = region->start; page < region->end; page += PAGE, number++)
            if (own->is_clean[number]) continue;
            else if (!own->was_blank[number]) copy(page, own->saved + number * PAGE, PAGE);
            else if (!is_blank(page)) blank(page);
}
#endif
