#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) { printf("1\n%d\nb\n", atoi(words[1]) % 1000 + 1); }
