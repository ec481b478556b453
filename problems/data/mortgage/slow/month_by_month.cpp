// Too slow: follows the debt month by month.
#include <cstdio>

int main() {
    double debt, payment, rate;
    int years;
    while (scanf("%lf %lf %d %lf", &debt, &payment, &years, &rate) == 4 && years > 0) {
        double factor = 1 + rate / 1200;
        for (int month = 0; month < 12 * years && debt > 0; month++) debt = debt * factor - payment;
        puts(debt <= 0 ? "YES" : "NO");
    }
}
