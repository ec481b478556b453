// Mistake: computes in float.
#include <cmath>
#include <cstdio>

int main() {
    long long debt, payment;
    int years;
    float rate;
    while (scanf("%lld %lld %d %f", &debt, &payment, &years, &rate) == 4 && years > 0) {
        int months = 12 * years;
        bool repaid;
        if (rate == 0) {
            repaid = months * payment >= debt;
        } else {
            float monthly = rate / 1200;
            float growth = powf(1 + monthly, months);
            repaid = debt * growth <= payment * (growth - 1) / monthly;
        }
        printf("%s\n", repaid ? "YES" : "NO");
    }
}
