// The payments form a geometric series, so the final debt has a closed form.
#include <cmath>
#include <cstdio>

int main() {
    long long debt, payment;
    int years;
    double rate;
    while (scanf("%lld %lld %d %lf", &debt, &payment, &years, &rate) == 4 && years > 0) {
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
