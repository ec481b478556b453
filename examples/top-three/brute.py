from itertools import combinations

count = int(input())
values = [int(word) for word in input().split()]
print(max(sum(chosen) for chosen in combinations(values, min(count, 3))))
