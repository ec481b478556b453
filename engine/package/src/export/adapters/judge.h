/* Lets one judge call a checker or an interactor that was written for another. */
// CONVENTION
/* It starts no process, and on Linux it writes no file. */
#define _DEFAULT_SOURCE 1
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif
#ifdef __cplusplus
#include <cstdlib>
#endif

SETTINGS
#define HARDCASE_IS(setting, word) (!strcmp(HARDCASE_##setting, word))
#define HARDCASE_WRONG (-1.0)
#define HARDCASE_FAILED (-2.0)

/* For each test: the length and CRC-32 of its input, its points, and its answer if the judge gives none. */
static const struct hardcase_test {
    const char *key, *points, *answer;
    const void *end;
} hardcase_tests[] = {HARDCASE_TESTS};
static const char *hardcase_files[] = {HARDCASE_FILES}, *hardcase_more[] = {HARDCASE_ARGUMENTS};
static const char *hardcase_words[4 + sizeof hardcase_more / sizeof *hardcase_more], *hardcase_input;
static int hardcase_count, hardcase_out, hardcase_errors;

/* What the program writes to stderr and to its feedback folder. */
static const char *hardcase_names[] = {"stderr.txt", "score_multiplier.txt", "score.txt", "judgemessage.txt"};
static int hardcase_ends[4][2];
static char hardcase_texts[4][1 << 20];

static void hardcase_flush(void);

/* The first row is for any other input. */
static const struct hardcase_test *hardcase_find(void) {
    static unsigned char block[1 << 16];
    unsigned long seen = 0, length = 0, crc = 0xFFFFFFFF, kept = crc;
    int file = open(hardcase_input, O_RDONLY), size, place, bit;
    char key[40];
    while ((size = read(file, block, sizeof block)) > 0) {
        for (place = 0; place < size; place++) {
            crc ^= block[place], seen++;
            for (bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
            if (block[place] > ' ') length = seen, kept = crc;
        }
    }
    sprintf(key, "%lu %lu", length, kept ^ 0xFFFFFFFF);
    for (place = sizeof hardcase_tests / sizeof *hardcase_tests - 1; place > 0; place--)
        if (!strcmp(hardcase_tests[place].key, key)) break;
    return hardcase_tests + place;
}

/* What follows `start` on the last line that has it. */
static const char *hardcase_after(const char *text, const char *start) {
    const char *found = 0, *line;
    for (line = text; line; line = strchr(line, '\n')) {
        line += strspn(line, "\n ");
        if (!strncmp(line, start, strlen(start))) found = line + strlen(start);
    }
    return found;
}

static double hardcase_share(const char *text, const char *scale) {
    char *end;
    double value = strtod(text ? text : "", &end), whole = 1;
    if (!text || end == text || value != value) return HARDCASE_FAILED;
    if (!strcmp(scale, "percent") || (!strcmp(scale, "share-or-percent") && value > 1)) whole = 100;
    if (!strcmp(scale, "points") || (!strcmp(scale, "share-or-points") && value > 1)) whole = atof(hardcase_find()->points);
    return value >= whole || whole == 0 ? 1 : value > 0 ? value / whole : 0;
}

/* A share from 0 to 1, unless the output is wrong or the program has failed. */
static double hardcase_verdict(int code) {
    const char *said = hardcase_texts[0], *share = hardcase_texts[1], *points = hardcase_texts[2];
    if (HARDCASE_IS(STYLE, "kattis")) {
        if (code != 42) return code == 43 ? HARDCASE_WRONG : HARDCASE_FAILED;
        return *points ? hardcase_share(points, "points") : *share ? hardcase_share(share, "share") : 1;
    }
    if (HARDCASE_IS(STYLE, "cms")) {
        double own = code ? HARDCASE_FAILED : hardcase_share(share, "share");
        return own == 0 ? HARDCASE_WRONG : own;
    }
    if (HARDCASE_IS(STYLE, "hydro")) {
        if (!strncmp(said, "ok ", 3)) return 1;
        if (!strncmp(said, "points ", 7)) return hardcase_share(said + 7, "share-or-percent");
        if (!strncmp(said, "partially correct (", 19)) return hardcase_share(said + 19, "share-or-percent");
        return !strncmp(said, "FAIL ", 5) || (!*said && code) ? HARDCASE_FAILED : HARDCASE_WRONG;
    }
    if (hardcase_after(said, "partially correct (")) return hardcase_share(hardcase_after(said, "partially correct ("), "percent");
    if (code == 7) return hardcase_share(hardcase_after(said, "points "), HARDCASE_SCALE);
    return code == 0 ? 1 : code == 1 || code == 2 || code == 4 || code == 8 ? HARDCASE_WRONG : HARDCASE_FAILED;
}

static void hardcase_say(int file, const char *text) {
    if (write(file, text, strlen(text)) < 0) _exit(3);
}

__attribute__((noreturn)) static void hardcase_finish(int code, void *unused) {
    static const char *starts[] = {"ok ", "wrong answer ", "FAIL "};
    char start[80], words[300];
    const char *message;
    double share;
    int place, length, more;
    (void)unused;
    hardcase_flush();
    for (place = 0; place < 4; place++) {
        char *text = hardcase_texts[place];
        for (length = 0; (more = read(hardcase_ends[place][0], text + length, (1 << 20) - 1 - length)) > 0;) length += more;
    }
    share = hardcase_verdict(code);
    if (!HARDCASE_IS_SCORED && share >= 0 && share < 1) share = HARDCASE_WRONG;
    message = *hardcase_texts[3] ? hardcase_texts[3] : hardcase_texts[0];
    for (place = 0; place < 3; place++)
        if (!strncmp(message, starts[place], strlen(starts[place]))) message += strlen(starts[place]);
    length = strcspn(message, "\n");
    sprintf(words, "%.*s\n", length < 250 ? length : 250, message);
    if (share == HARDCASE_FAILED) {
        strcpy(start, starts[2]), code = 3;
    } else if (HARDCASE_IS(JUDGE, "cms")) {
        sprintf(start, "%.10g\n", share < 0 ? 0 : share);
        hardcase_say(hardcase_out, start);
        sprintf(start, "translate:%s\n", share == 1 ? "success" : share > 0 ? "partial" : "wrong");
        *words = 0, code = 0;
    } else if (share == 1 || share == HARDCASE_WRONG) {
        code = share != 1, strcpy(start, starts[code]);
    } else if (HARDCASE_IS(JUDGE, "dmoj")) {
        sprintf(start, "partial %.0f/1000000000\n", share * 1e9), code = 7;
    } else {
        /* Hydro rounds down, and 0.29 * 100 is less than 29. */
        sprintf(start, "points %.13f ", HARDCASE_IS(JUDGE, "polygon") ? share * 100 : share + 1e-13), code = 7;
    }
    hardcase_say(hardcase_errors, start), hardcase_say(hardcase_errors, words);
    _exit(code);
}

#if defined __linux__ && HARDCASE_HAS_FEEDBACK
/* Streams of C++ are opened through these too. */
FILE *hardcase_open(const char *path, const char *mode) __asm__("fopen");
FILE *hardcase_open64(const char *path, const char *mode) __asm__("fopen64");
FILE *hardcase_open64(const char *path, const char *mode) { return hardcase_open(path, mode); }
FILE *hardcase_open(const char *path, const char *mode) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    int file = -1, place;
    for (place = 1; place < 4 && *mode != 'r'; place++)
        if (!strcmp(name, hardcase_names[place])) file = dup(hardcase_ends[place][1]);
    if (file < 0) file = *mode == 'r' ? open(path, O_RDONLY) : open("/dev/null", O_WRONLY);
    return file < 0 ? 0 : fdopen(file, *mode == 'r' ? "r" : "w");
}
#endif

/* A file that holds the test's answer. */
static const char *hardcase_answer(void) {
    const char *text = hardcase_find()->answer;
    if (!strcmp(text, "input")) return hardcase_input;
#ifdef __linux__
    if (*text == '=') {
        static char path[40];
        int file = syscall(SYS_memfd_create, "answer", 0);
        hardcase_say(file, text + 1);
        sprintf(path, "/proc/self/fd/%d", file);
        return path;
    }
#endif
    return "/dev/null";
}

static void hardcase_keep(int place) {
    int *ends = hardcase_ends[place];
#ifdef __linux__
    if (pipe(ends)) _exit(3);
    fcntl(ends[0], F_SETFL, O_NONBLOCK), fcntl(ends[1], F_SETFL, O_NONBLOCK);
    fcntl(ends[1], 1031 /* F_SETPIPE_SZ */, 1 << 20);
#else
    ends[1] = open(hardcase_names[place], O_WRONLY | O_CREAT | O_TRUNC, 0600);
    ends[0] = open(hardcase_names[place], O_RDONLY);
#endif
}

#ifndef __GLIBC__
static int hardcase_code;
static void hardcase_at_exit(void) { hardcase_finish(hardcase_code, 0); }
#define exit(code) exit(hardcase_code = (code))
#endif

/* Before any of the program's own objects is made. */
__attribute__((constructor(101))) static void hardcase_start(int count, char **given) {
    const char *output, *answer, **word;
    int place, is_cms = HARDCASE_IS(JUDGE, "cms"), is_checker = HARDCASE_IS(JOB, "check");
#ifdef _WIN32
    count = __argc, given = __argv;
#else
    signal(SIGPIPE, SIG_IGN);
#endif
    if (count < 3 + is_checker) _exit(3);
    hardcase_out = dup(1), hardcase_errors = dup(2), hardcase_input = given[1];
    output = given[2 + (is_cms && is_checker)], answer = given[is_cms ? 2 : count > 3 ? 3 : 1];
    if (is_cms && !is_checker) {
        /* The solution opens its input first. */
        dup2(open(given[2], O_WRONLY), 1);
        dup2(open(given[1], O_RDONLY), 0);
        hardcase_input = "input.txt", output = "/dev/null", answer = hardcase_answer();
    }
    for (place = 0; place < 4; place++) hardcase_keep(place);
    dup2(hardcase_ends[0][1], 2);
    if (HARDCASE_IS(STYLE, "cms")) dup2(hardcase_ends[1][1], 1);
    else if (is_cms && is_checker) dup2(open("/dev/null", O_WRONLY), 1);
    if (HARDCASE_HAS_FEEDBACK && is_checker) dup2(open(output, O_RDONLY), 0);
    hardcase_words[hardcase_count++] = given[0];
    for (word = hardcase_files; *word; word++)
        hardcase_words[hardcase_count++] = **word == 'i' ? hardcase_input : **word == 'o' ? output : **word == 'a' ? answer : "./";
    for (word = hardcase_more; *word; word++) hardcase_words[hardcase_count++] = *word;
#ifdef __GLIBC__
    on_exit(hardcase_finish, 0);
#else
    atexit(hardcase_at_exit);
#endif
}

/* The program keeps its `main`, which alone may end with no `return`. It is called with other arguments. */
static char hardcase_run(void (*start)(void)) {
    exit(((int (*)(int, char **))start)(hardcase_count, (char **)hardcase_words));
}

#define _exit(code) hardcase_finish(code, 0)
/* The program itself. */
/* The end of the program. */
static void hardcase_flush(void) {
#ifdef _GLIBCXX_IOSTREAM
    std::cout.flush(), std::clog.flush();
#endif
    fflush(0);
}

#ifdef __cplusplus
__attribute__((used)) static char hardcase_ran = hardcase_run((void (*)(void))main);
#else
__attribute__((constructor)) static void hardcase_ran(void) { hardcase_run((void (*)(void))main); }
#endif
