// Wrong: in `--->`, the third dash sends the scanner back to the start of the closer.
#include <cstdio>

int main() {
    char text[128] = {};
    scanf("%s", text);
    int tags = 0, state = 0;
    for (char *at = text; *at; at++) {
        if (state == 0) {
            if (at[0] == '<' && at[1] == '!' && at[2] == '-' && at[3] == '-') state = 1, at += 3;
            else if (*at == '<') tags++;
        } else if (state == 1) {
            if (*at == '-') state = 2;
        } else if (state == 2) {
            state = *at == '-' ? 3 : 1;
        } else {
            state = *at == '>' ? 0 : 1;
        }
    }
    printf("%d\n", tags);
}
