# What the interactor reads. The program is told only n.
n: 1..1e9, x: 1..n
