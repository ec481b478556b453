import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** A solution of `expression` for numbers of one digit. */
public class Solution {
    static long extreme(String line, int from, int to, int sign) {
        long best = from == to ? sign * (line.charAt(from) - '0') : Long.MIN_VALUE;
        for (int split = from + 1; split < to; split += 2) {
            long left = extreme(line, from, split - 1, sign), right = extreme(line, split + 1, to, sign);
            best = Math.max(best, sign * (line.charAt(split) == '+' ? left + right : left * right));
        }
        return sign * best;
    }

    public static void main(String[] words) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in));
        for (String line; !(line = lines.readLine()).equals("END");) {
            int last = line.length() - 1;
            System.out.println(extreme(line, 0, last, -1) + " " + extreme(line, 0, last, 1));
        }
    }
}
