// The order and the report (see wire.rs), and trying again from just before a refusal.
//
// At the first read the process becomes a supervisor. Each try is a fork of it, which works in
// shared memory. A draw depends only on the seed, the reads before it and its salt, so new salts
// for the last few draws change just those.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace hardcase {
typedef long long Word;
typedef unsigned long long Bits;
typedef __int128 Wide;

enum { MOST_SITES = 256, LETTERS_PER_VALUE = 8, LOOK_BACK = 512 };

struct Order {
    Word seed, mode, style, size, cap, cases, budget, tries, milliseconds, probed, probe, unknown;
    Word closes;
};
struct Rule { Word key, role, constraint, word, other; };

// A place in the validator that reads.
struct Site {
    struct { Word key, kind, visits, lo, hi, last, longest; char name[40]; } seen;
    Rule rule;
    // These start afresh in each case.
    Word index, edges, round, left;
};

struct State {
    struct { Word outcome, flaws, broken, values, letters, was_capped, was_cut, blamed, sites, draws; } seen;
    Word bytes, current;
    Site sites[MOST_SITES];
};

static Order order;
static Rule *rules;
static Word rule_count, *replayed, replayed_count;
static std::vector<std::string> words;
static State *state;
static char *output;
static Word (*draws)[3];
static unsigned short *salts;
// The supervisor itself goes on to this draw, so that tries need not start from the top.
static Word next_stop;
static int real_stdout;

static Word most_draws() { return order.budget * (LETTERS_PER_VALUE + 4); }
static Word most_bytes() { return order.budget * 24; }
static bool is_learning() { return order.mode == Lenient || order.mode == Halting; }
static bool records() { return order.size != Max; }

static Bits mix(Bits bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ULL + 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebULL;
    return bits ^ bits >> 31;
}

static void *shared(size_t bytes) {
    void *memory = mmap(0, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) _exit(1);
    return memory;
}

template <class Item> static Item *take(FILE *file, Word &count) {
    if (fread(&count, sizeof count, 1, file) != 1) _exit(1);
    Item *items = new Item[count];
    if (Word(fread(items, sizeof(Item), count, file)) != count) _exit(1);
    return items;
}

static void start() {
    FILE *file = fopen("order", "rb");
    if (!file || fread(&order, sizeof order, 1, file) != 1) _exit(1);
    rules = take<Rule>(file, rule_count);
    replayed = take<Word>(file, replayed_count);
    Word length;
    char *text = take<char>(file, length);
    for (char *word = text; word < text + length; word += strlen(word) + 1) words.push_back(word);
    fclose(file);
    state = (State *)shared(sizeof(State));
    output = (char *)shared(most_bytes());
    salts = (unsigned short *)calloc(most_draws(), sizeof *salts);
    if (records()) draws = (Word(*)[3])shared(most_draws() * sizeof *draws);
    real_stdout = dup(1);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, 1), dup2(nowhere, 2);
}

[[noreturn]] static void report(Outcome outcome) {
    state->seen.outcome = outcome;
    if (outcome != Accepted || !records()) state->seen.draws = 0;
    FILE *file = fopen("report", "wb"), *out = fdopen(real_stdout, "wb");
    if (!file || !out) _exit(1);
    fwrite(&state->seen, sizeof state->seen, 1, file);
    for (Site *site = state->sites; site < state->sites + state->seen.sites; site++)
        fwrite(&site->seen, sizeof site->seen, 1, file);
    if (state->seen.draws) fwrite(draws, sizeof *draws, state->seen.draws, file);
    if (outcome == Accepted) fwrite(output, 1, state->bytes, out);
    _exit(fclose(file) || fclose(out));
}

[[noreturn]] static void give_up(Outcome outcome) {
    if (state) state->seen.outcome = outcome;
    _exit(1);
}

// While learning, a broken promise is only counted. Each has its bit in `broken`.
static void require(bool holds, int promise = 0) {
    if (holds) return;
    if (!state || !is_learning()) give_up(Refused);
    state->seen.broken |= 1ULL << promise % 64;
    if (!state->seen.flaws++) state->seen.blamed = state->current;
    if (order.mode == Halting) give_up(Refused);
}

static Word milliseconds_used() {
    rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000 +
           (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1000;
}

// The longer the tries are stuck at one place, the more draws before it may change.
static void salt_before(Word end, Word floor) {
    static Word furthest, stuck, tried;
    stuck = end > furthest ? 0 : stuck + 1;
    furthest = std::max(furthest, end);
    if (++tried >= order.tries || stuck > 20 + order.tries / 4) report(Refused);
    Bits luck = mix(order.seed + tried);
    Word reach = Word(1) << luck % std::min<Word>(1 + stuck / 2, 9);
    Word from = std::max(floor, end - 1 - Word((luck >> 8) % (2 * reach)));
    for (Word at = from; at < end; at++) salts[at] = tried;
    next_stop = end - floor > 2 * LOOK_BACK ? end - LOOK_BACK : floor;
}

// Returns in each try, and in the supervisor when it can move on.
static void supervise() {
    static State before;
    size_t used = (char *)(state->sites + state->seen.sites) - (char *)state;
    memcpy(&before, state, used);
    while (next_stop == before.seen.draws) {
        Word left = order.milliseconds - milliseconds_used();
        if (left <= 0) report(Slow);
        pid_t child = fork();
        if (child == 0) {
            itimerval limit = {};
            limit.it_value.tv_sec = left / 1000, limit.it_value.tv_usec = left % 1000 * 1000;
            setitimer(ITIMER_PROF, &limit, 0);
            next_stop = -1;
            return;
        }
        int status;
        if (child < 0 || waitpid(child, &status, 0) < 0) _exit(1);
        int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
        if (code == 0 || code == 42) report(Accepted);
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) report(Slow);
        if (state->seen.outcome == TooLarge) report(TooLarge);
        if (!state->seen.flaws) state->seen.blamed = state->current;
        salt_before(state->seen.draws, before.seen.draws);
        memcpy(state, &before, used);
    }
}

// Makes the site of this read the current one.
static Site &visit(Word key, Kind kind, const char *name) {
    if (!state) start();
    if (next_stop >= 0 && state->seen.draws >= next_stop) next_stop = state->seen.draws, supervise();
    if (kind != Letter && ++state->seen.values > order.budget) give_up(TooLarge);
    Word at = 0, &count = state->seen.sites;
    while (at < count && at < MOST_SITES - 1 && state->sites[at].seen.key != key) at++;
    Site &site = state->sites[state->current = at];
    if (at == count) {
        count++;
        site = Site();
        site.seen.key = key, site.seen.kind = kind, site.rule.role = order.unknown;
        strncpy(site.seen.name, name, sizeof site.seen.name - 1);
        for (Rule *rule = rules; rule < rules + rule_count; rule++)
            if (rule->key == key) site.rule = *rule;
    }
    site.seen.visits++;
    return site;
}
}  // namespace hardcase
