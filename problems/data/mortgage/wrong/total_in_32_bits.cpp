// Mistake: the total paid, 12 N Y, is computed in 32 bits.
#include <cmath>
#include <cstdio>

int main() {
    int debt, payment;
    int years;
    double rate;
    while (scanf("%d %d %d %lf", &debt, &payment, &years, &rate) == 4 && years > 0) {
        int months = 12 * years;
        bool repaid;
        if (rate == 0) {
            repaid = months * payment >= debt;
        } else {
            double monthly = rate / 1200;
            double growth = pow(1 + monthly, months);
            repaid = debt * growth <= payment * (growth - 1) / monthly;
        }
        printf("%s\n", repaid ? "YES" : "NO");
    }
}
