int main(void) {
    for (volatile int spins = 1; spins;) {}
}
