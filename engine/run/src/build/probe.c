/* Linked into programs that hardcase looks inside, ahead of their own code.
 *
 * The file is shared memory, so what was counted survives a crash or a kill. Its layout is mirrored
 * in probe.rs. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdint.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#endif
#include <unistd.h>

enum { CONSTANTS = 256, EDGES = 4096 };

static struct probe {
    uint64_t most_blocks, mutant, blocks;
    int64_t constants[CONSTANTS];
    uint8_t widths[CONSTANTS];
    uint32_t edges[EDGES];
} spare = {.most_blocks = UINT64_MAX}, *probe = &spare;

int hardcase_mutant;
static uintptr_t previous;

__attribute__((constructor)) static void attach(void) {
    #ifdef _WIN32
    HANDLE file = CreateFileA("hardcase-probe", GENERIC_READ | GENERIC_WRITE, 0, 0, OPEN_EXISTING, 0, 0);
    if (file == INVALID_HANDLE_VALUE) return;
    HANDLE mapping = CreateFileMappingA(file, 0, PAGE_READWRITE, 0, sizeof spare, 0);
    void *shared = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, sizeof spare);
    if (shared) probe = shared;
#else
    int file = openat(AT_FDCWD, "hardcase-probe", O_RDWR | O_CLOEXEC);
    if (file < 0 || ftruncate(file, sizeof spare) < 0) return;
    void *shared = mmap(0, sizeof spare, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared != MAP_FAILED) probe = shared;
#endif
    hardcase_mutant = (int)probe->mutant;
}

/* The caller's place, which does not move with the address layout. */
#define PLACE (((uintptr_t)__builtin_return_address(0) - (uintptr_t)attach) * 0x9E3779B1u >> 12)

void __sanitizer_cov_trace_pc(void) {
#ifndef ONLY_COUNT
    uintptr_t place = PLACE;
    probe->edges[(place ^ previous) % EDGES]++;
    previous = place >> 1;
#endif
    if (++probe->blocks >= probe->most_blocks) _exit(0);
}

static void measure(uintptr_t place, int64_t value) {
    uint8_t bits = (uint8_t)(64 - __builtin_clrsbll(value));
    if (bits > probe->widths[place % CONSTANTS]) probe->widths[place % CONSTANTS] = bits;
}

/* What the program compares its data with is worth trying as data. */
#define COMPARISON(bytes, type)                                                            \
    void __sanitizer_cov_trace_const_cmp##bytes(type constant, type value) {               \
        probe->constants[PLACE % CONSTANTS] = constant;                                    \
        measure(PLACE, value);                                                             \
    }                                                                                      \
    void __sanitizer_cov_trace_cmp##bytes(type one, type other) {                          \
        measure(PLACE, one);                                                               \
        measure(PLACE + 1, other);                                                         \
    }
COMPARISON(1, int8_t)
COMPARISON(2, int16_t)
COMPARISON(4, int32_t)
COMPARISON(8, int64_t)
void __sanitizer_cov_trace_cmpf(float one, float other) {}
void __sanitizer_cov_trace_cmpd(double one, double other) {}
void __sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases) {
    for (uint64_t i = 0; i < cases[0]; i++) probe->constants[(PLACE + i) % CONSTANTS] = cases[2 + i];
}
