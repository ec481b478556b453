// Reads the message with %s, which stops at the first space.
#include <cctype>
#include <cstdio>

char line[10005], letters[10005], text[10005];

int main() {
    int n;
    while (scanf("%d", &n) == 1 && n != 0) {
        if (scanf("%10002s", line) != 1) break;
        int length = 0;
        for (int i = 0; line[i] != 0; i++)
            if (isalpha(line[i])) letters[length++] = toupper(line[i]);
        int next = 0;
        for (int start = 0; start < n; start++)
            for (int place = start; place < length; place += n) text[place] = letters[next++];
        text[length] = 0;
        puts(text);
    }
}
