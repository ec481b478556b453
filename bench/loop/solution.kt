// A solution of `expression` for numbers of one digit.
fun extreme(line: String, from: Int, to: Int, sign: Int): Long {
    var best = if (from == to) sign * (line[from] - '0').toLong() else Long.MIN_VALUE
    for (split in from + 1 until to step 2) {
        val left = extreme(line, from, split - 1, sign)
        val right = extreme(line, split + 1, to, sign)
        best = maxOf(best, sign * (if (line[split] == '+') left + right else left * right))
    }
    return sign * best
}

fun main(words: Array<String>) {
    for (line in generateSequence { readLine() }.takeWhile { it != "END" }) {
        println("${extreme(line, 0, line.length - 1, -1)} ${extreme(line, 0, line.length - 1, 1)}")
    }
}
