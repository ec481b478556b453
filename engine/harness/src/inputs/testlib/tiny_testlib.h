// For the tests: as much of testlib's interface as their validators need to be turned round.
#pragma once
#include <cstdlib>

struct InStream {
    void readEof() {}
    template <class... Arguments> void init(Arguments...) {}
} inf;

void registerValidation() {}
void quitf(int, const char *) { std::exit(3); }
enum { _fail };
